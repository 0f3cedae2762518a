add_library(offlab-cpu SHARED image.c schedule.c shape.c)
target_link_libraries(offlab-cpu PRIVATE offlab-base -fopenmp omptarget -Wl,--exclude-libs,ALL)
set_target_properties(offlab-cpu PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${OFFLAB_RUNTIME_DIR}/lib")
