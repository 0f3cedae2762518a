# Each program carries its own expectation; judge.cmake says how.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" right/*.c wrong/*.c)
foreach(program IN LISTS programs)
  string(REGEX REPLACE "\\.c$" "" name "inspect/${program}")
  add_test(NAME ${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
           COMMAND "${CMAKE_COMMAND}" "-DINSPECT=$<TARGET_FILE:offlab-inspect>"
                   -DPROGRAM=${program} -P judge.cmake)
  set_tests_properties(${name} PROPERTIES LABELS unit)
endforeach()

add_executable(test-clock clock_test.c ../core/clock.c)
target_include_directories(test-clock PRIVATE ../..)
target_compile_definitions(test-clock PRIVATE _GNU_SOURCE)
add_test(NAME inspect/clock COMMAND test-clock)
set_tests_properties(inspect/clock PROPERTIES LABELS unit)
