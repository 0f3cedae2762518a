# Every flag that an answer is built with. The judge and the grader read them from toolchain.txt.

# The serial baseline and the CPU device get the vector instructions that nearly every cluster node
# has. -march=native could build on a login node what a compute node cannot run.
set(host_flags "")
if(OFFLAB_CPU_TRIPLE MATCHES "^x86_64" AND EXISTS /proc/cpuinfo)
  file(STRINGS /proc/cpuinfo features REGEX "^flags" LIMIT_COUNT 1)
  if(features MATCHES " avx2" AND features MATCHES " fma" AND features MATCHES " bmi2")
    set(host_flags -march=x86-64-v3)
  endif()
endif()
offlab_setting(OFFLAB_HOST_FLAGS "${host_flags}" "Which CPU instructions to use")

# What an answer means is the same in every build.
set(OFFLAB_LANGUAGE_FLAGS -fno-math-errno)
set(OFFLAB_MESSAGE_FLAGS -fno-color-diagnostics -fno-diagnostics-show-line-numbers -ferror-limit=1
    -fno-crash-diagnostics -fdebug-compilation-dir=. -Wno-unused-command-line-argument)
set(OFFLAB_CPU_TARGET -fopenmp "-fopenmp-targets=${OFFLAB_CPU_TRIPLE}" ${OFFLAB_LANGUAGE_FLAGS})
set(OFFLAB_WARNING_FLAGS -Wunknown-pragmas -Wuninitialized -Wno-pass-failed)

set(OFFLAB_CPU_COMPILE ${OFFLAB_CPU_TARGET} -O2 ${OFFLAB_HOST_FLAGS} -gline-tables-only
    ${OFFLAB_MESSAGE_FLAGS} ${OFFLAB_WARNING_FLAGS})
set(OFFLAB_GPU_COMPILE ${OFFLAB_GPU_FLAGS} ${OFFLAB_LANGUAGE_FLAGS} -O3 ${OFFLAB_MESSAGE_FLAGS} -w)

# A reduction of a type wider than a register calls libatomic in host code.
offlab_try(problem "${OFFLAB_CC}" -shared -latomic -o probe.so ${OFFLAB_LINK_FLAGS})
if(NOT problem)
  set(atomic -Wl,--as-needed -latomic -Wl,--no-as-needed)
endif()

set(runtime_libs "-L${OFFLAB_RUNTIME_DIR}/lib" "-Wl,-rpath,${OFFLAB_RUNTIME_DIR}/lib" -Wl,--no-as-needed)
set(OFFLAB_CPU_LINK ${runtime_libs} -lofflab-cpu ${OFFLAB_LINK_FLAGS} ${atomic})
set(OFFLAB_INSPECT_LINK ${runtime_libs} -lofflab-inspect ${OFFLAB_LINK_FLAGS} ${atomic} -Wl,--as-needed)

# Device code as a GPU build sees it. This needs no CUDA. Where the host's headers do not parse for
# a GPU, the CPU device's code stands in, which still shows what device code calls.
set(emit_ir "-Dinline=__attribute__((always_inline))inline" # or -O0 leaves it with no body
    --offload-device-only -S -emit-llvm -O0 -gline-tables-only ${OFFLAB_MESSAGE_FLAGS} -w)
set(OFFLAB_DEVICE_IR -fopenmp --offload-arch=sm_80 -nogpulib ${OFFLAB_LANGUAGE_FLAGS} ${emit_ir})
offlab_try(problem "${OFFLAB_CC}" ${OFFLAB_DEVICE_IR} "${OFFLAB_PROBE_SOURCE}" -o probe.ll)
if(problem)
  message(WARNING "offlab: types that only a GPU refuses will go unreported here (${problem})")
  set(OFFLAB_DEVICE_IR ${OFFLAB_CPU_TARGET} ${emit_ir})
endif()

find_program(OFFLAB_SYMBOLIZER NAMES llvm-addr2line llvm-symbolizer HINTS "${OFFLAB_LLVM_BIN}")
if(EXISTS "${OFFLAB_LLVM_BIN}/llvm-symbolizer")
  set(OFFLAB_SYMBOLIZER "${OFFLAB_LLVM_BIN}/llvm-symbolizer")
endif()
find_program(OFFLAB_SYMBOLIZER addr2line)
if(NOT OFFLAB_SYMBOLIZER)
  offlab_give_up("neither llvm-symbolizer nor addr2line was found, so findings would have no lines.\n"
                 "On Debian or Ubuntu: sudo apt-get install llvm-19")
endif()

# Appends a `key=value` line to the variable `settings` for each value.
function(offlab_add_setting key)
  foreach(value IN LISTS ARGN)
    string(APPEND settings "${key}=${value}\n")
  endforeach()
  set(settings "${settings}" PARENT_SCOPE)
endfunction()

# Writes `settings`. A judge that is running sees the old file or the new one, never half of either.
function(offlab_write_settings name)
  set(path "${CMAKE_BINARY_DIR}/${name}")
  if(EXISTS "${path}")
    file(READ "${path}" before)
  endif()
  if(NOT "${before}" STREQUAL "${settings}")
    file(WRITE "${path}.new" "${settings}")
    file(RENAME "${path}.new" "${path}")
  endif()
endfunction()

function(offlab_write_toolchain)
  get_property(lab_paths GLOBAL PROPERTY OFFLAB_SANDBOX_PATHS)
  get_filename_component(llvm_root "${OFFLAB_LLVM_LIB}/.." ABSOLUTE)
  get_filename_component(clang_dir "${OFFLAB_CC}" DIRECTORY)
  set(paths "${OFFLAB_RUNTIME_DIR}" "${llvm_root}" "${clang_dir}" ${OFFLAB_GPU_CUDA} ${lab_paths})
  list(FILTER paths EXCLUDE REGEX "^/(usr|bin|lib|lib64)?(/|$)")
  list(REMOVE_DUPLICATES paths)

  set(settings "format=1\ngpu_arch=${OFFLAB_GPU_BUILD_ARCH}\ngpu_problem=${OFFLAB_GPU_PROBLEM}\n")
  offlab_add_setting(clang "${OFFLAB_CC}")
  offlab_add_setting(clang_version "${OFFLAB_CC_VERSION}")
  offlab_add_setting(llvm_lib "${OFFLAB_LLVM_LIB}")
  offlab_add_setting(symbolizer "${OFFLAB_SYMBOLIZER}")
  offlab_add_setting(cpu_triple "${OFFLAB_CPU_TRIPLE}")
  offlab_add_setting(cpu_compile ${OFFLAB_CPU_COMPILE})
  offlab_add_setting(cpu_link ${OFFLAB_CPU_LINK})
  offlab_add_setting(cpu_resident "${OFFLAB_RUNTIME_DIR}/lib/resident-cpu.o")
  offlab_add_setting(inspect_compile ${OFFLAB_CPU_TARGET} ${OFFLAB_INSPECT_FLAGS}
                     ${OFFLAB_MESSAGE_FLAGS} ${OFFLAB_WARNING_FLAGS})
  offlab_add_setting(inspect_link ${OFFLAB_INSPECT_LINK})
  offlab_add_setting(device_ir ${OFFLAB_DEVICE_IR})
  offlab_add_setting(syntax_tree -fopenmp -fsyntax-only -Xclang -ast-dump ${OFFLAB_MESSAGE_FLAGS} -w)
  offlab_add_setting(sandbox_path ${paths})
  if(OFFLAB_GPU_BUILD_ARCH)
    offlab_add_setting(gpu_compile ${OFFLAB_GPU_COMPILE})
    offlab_add_setting(gpu_link ${OFFLAB_LINK_FLAGS} ${atomic})
    offlab_add_setting(gpu_resident "${OFFLAB_RUNTIME_DIR}/lib/resident-gpu.o")
    offlab_add_setting(cuda_path ${OFFLAB_GPU_CUDA})
    offlab_add_setting(nvcc ${OFFLAB_NVCC})
  endif()
  offlab_write_settings(toolchain.txt)
endfunction()
