if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/kernels/CMakeLists.txt")
  add_subdirectory(kernels)
endif()

# A lab's yardsticks are ID.cu and ID_library.cu. Each NAME.cu becomes the target yardstick-NAME,
# which builds NAME.so here. They are left out of `all`: only `offlab bench` needs them, and CUB is
# slow to compile.
if(NOT OFFLAB_NVCC OR NOT OFFLAB_GPU_BUILD_ARCH MATCHES "^sm_")
  return()
endif()

# nvcc finds its own libraries when it links, but the loader has to be told.
file(REAL_PATH "${OFFLAB_NVCC}" nvcc)
cmake_path(GET nvcc PARENT_PATH cuda_bin)
cmake_path(GET cuda_bin PARENT_PATH cuda_root)
set(library_flags)
foreach(folder lib64 lib)
  if(IS_DIRECTORY "${cuda_root}/${folder}")
    list(APPEND library_flags "-L${cuda_root}/${folder}" -Xlinker "-rpath=${cuda_root}/${folder}")
  endif()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cu)
file(GLOB headers CONFIGURE_DEPENDS *.cuh)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM stem)
  string(REGEX REPLACE "_library$" "" id "${stem}")
  file(GLOB contract "${CMAKE_CURRENT_SOURCE_DIR}/../labs/*_${id}/${id}.h")
  if(NOT contract)
    continue()
  endif()
  cmake_path(GET contract PARENT_PATH lab_folder)

  # The first line names the yardstick, and so the vendor library that it needs, if any.
  file(STRINGS "${source}" name LIMIT_COUNT 1)
  set(library)
  if(name MATCHES "cuBLAS|cuSPARSE")
    string(TOLOWER "-l${CMAKE_MATCH_0}" library)
  endif()

  set(output "${CMAKE_CURRENT_BINARY_DIR}/${stem}.so")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${OFFLAB_NVCC}" -O3 -std=c++17 "-arch=${OFFLAB_GPU_BUILD_ARCH}" -shared -Xcompiler -fPIC
            "-I${lab_folder}" "${source}" -o "${output}" ${library_flags} ${library}
    DEPENDS "${source}" "${contract}" ${headers}
    COMMENT "Building the ${stem} yardstick"
    VERBATIM)
  add_custom_target(yardstick-${stem} DEPENDS "${output}")
endforeach()
