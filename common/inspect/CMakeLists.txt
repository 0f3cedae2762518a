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
set(flags -O0 -gline-tables-only -fno-omit-frame-pointer -U_FORTIFY_SOURCE)
foreach(option -fsanitize=thread,kernel-address -fsanitize-coverage-type=1
               -fsanitize-coverage-trace-stores)
  list(APPEND flags -Xclang ${option})
endforeach()
foreach(option -tsan-instrument-memory-accesses=0 -asan-instrumentation-with-call-threshold=0
               -asan-stack=0 -asan-globals=0 -asan-opt=0 -asan-skip-promotable-allocas=0
               -asan-use-stack-safety=0)
  list(APPEND flags -Xclang -mllvm -Xclang ${option})
endforeach()
foreach(function memcmp fread fwrite) # see libc.c
  list(APPEND flags -D${function}=offlab_inspected_${function})
endforeach()
# All threads share one real thread, so the library has to hand out thread-local variables.
list(APPEND flags -femulated-tls -fnoopenmp-use-tls)
# Without optimisation, a plain `inline` function would have no definition to link.
list(APPEND flags "-Dinline=__attribute__((always_inline))inline")
set(OFFLAB_INSPECT_FLAGS ${flags} PARENT_SCOPE)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/tests/CMakeLists.txt")
  add_subdirectory(tests)
endif()
