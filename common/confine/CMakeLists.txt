# The grader's supervisor for students' code. It links nothing of ours, because it starts before
# any folder of the toolchain is known to be readable.
add_executable(offlab-confine landlock.c main.c restrict.c seccomp.c supervise.c usage.c)
target_compile_definitions(offlab-confine PRIVATE _GNU_SOURCE)
set_target_properties(offlab-confine PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                "${OFFLAB_RUNTIME_DIR}/bin")
