# The inspection library. It is the whole OpenMP runtime of the process that it inspects.
file(GLOB sources CONFIGURE_DEPENDS *.c checks/*.c core/*.c device/*.c openmp/*.c)
add_library(offlab-inspect-runtime SHARED ${sources})
target_compile_options(offlab-inspect-runtime PRIVATE -fvisibility=hidden -fno-omit-frame-pointer
                       -Wno-missing-field-initializers)
target_link_libraries(offlab-inspect-runtime PRIVATE offlab-base pthread)
target_link_options(offlab-inspect-runtime PRIVATE -Wl,--exclude-libs,ALL -Wl,-Bsymbolic-functions)
set_target_properties(offlab-inspect-runtime PROPERTIES OUTPUT_NAME offlab-inspect
                      LIBRARY_OUTPUT_DIRECTORY "${OFFLAB_RUNTIME_DIR}/lib")

# Only the sanitizers' compiler passes are wanted, so the driver is not told of them and links none
# of their libraries. hooks.c says what each pass is for.
set(OFFLAB_INSPECT_FLAGS
    -O0 -gline-tables-only -fno-omit-frame-pointer -femulated-tls -U_FORTIFY_SOURCE
    -Xclang -fsanitize=thread,kernel-address -mllvm -tsan-instrument-memory-accesses=0
    -Xclang -fsanitize-coverage-type=1 -Xclang -fsanitize-coverage-trace-stores
    -mllvm -asan-instrumentation-with-call-threshold=0 -mllvm -asan-stack=0 -mllvm -asan-globals=0
    -mllvm -asan-opt=0 -mllvm -asan-skip-promotable-allocas=0 -mllvm -asan-use-stack-safety=0
    -Dmemcmp=offlab_inspected_memcmp -Dfwrite=offlab_inspected_fwrite -Dfread=offlab_inspected_fread
    # Without optimisation, a plain `inline` function would have no definition to link.
    "-Dinline=__attribute__((always_inline))inline"
    PARENT_SCOPE)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/tests/CMakeLists.txt")
  add_subdirectory(tests)
endif()
