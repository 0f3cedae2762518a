# Helpers for trying a toolchain for real, before project() has chosen a compiler.

set(OFFLAB_PROBE_SOURCE "${CMAKE_CURRENT_LIST_DIR}/probe.c")
set(OFFLAB_PROBE_DIR "${CMAKE_BINARY_DIR}/probe")
file(MAKE_DIRECTORY "${OFFLAB_PROBE_DIR}")

# A cache setting whose default comes from the environment variable of the same name.
function(offlab_setting name default help)
  if(NOT "$ENV{${name}}" STREQUAL "")
    set(default "$ENV{${name}}")
  endif()
  set(${name} "${default}" CACHE STRING "${help}")
endfunction()

# Stops, leaving the reason where the `offlab` command finds it.
function(offlab_give_up)
  string(JOIN "" text ${ARGN})
  file(WRITE "${CMAKE_BINARY_DIR}/problem.txt" "${text}\n")
  message(FATAL_ERROR "${text}")
endfunction()

# Runs a command. Sets `problem` to "" if it succeeds, else to the first line that it printed.
function(offlab_try problem)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${OFFLAB_PROBE_DIR}" TIMEOUT 300
                  RESULT_VARIABLE status OUTPUT_VARIABLE said ERROR_VARIABLE said)
  if(status STREQUAL "0")
    set(${problem} "" PARENT_SCOPE)
    return()
  endif()
  string(REGEX MATCH "[^\n]*(error|No images)[^\n]*" line "${said}")
  if(NOT line)
    string(REGEX MATCH "[^\n]+" line "${said}status ${status}")
  endif()
  string(REPLACE ";" "," line "${line}")
  set(${problem} "${line}" PARENT_SCOPE)
endfunction()

function(offlab_try_probe_run problem)
  offlab_try(said "${CMAKE_COMMAND}" -E env --unset=OMP_DEFAULT_DEVICE OMP_TARGET_OFFLOAD=MANDATORY
             "${OFFLAB_PROBE_DIR}/probe")
  set(${problem} "${said}" PARENT_SCOPE)
endfunction()
