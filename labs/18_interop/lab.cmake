# support.c needs a CBLAS for the CPU device, and cuBLAS for a GPU.

include(CheckSymbolExists)

# Some libraries named blas have only the Fortran interface, so each one is tried.
find_path(INTEROP_CBLAS_INCLUDE cblas.h PATH_SUFFIXES openblas flexiblas blis
          HINTS $ENV{OPENBLAS_ROOT}/include $ENV{CONDA_PREFIX}/include
          PATHS /usr/include/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
set(LAB_CPU_MISSING "it needs a CBLAS library. On Debian or Ubuntu: sudo apt-get install libblas-dev. \
Elsewhere, name the prefix of one, such as OpenBLAS, in CMAKE_PREFIX_PATH")
foreach(name cblas blas openblas flexiblas blis)
  find_library(INTEROP_LIB_${name} ${name} HINTS "${INTEROP_CBLAS_INCLUDE}/../lib"
               PATHS /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
  set(library "${INTEROP_LIB_${name}}")
  if(NOT INTEROP_CBLAS_INCLUDE OR NOT library)
    continue()
  endif()
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_REQUIRED_INCLUDES "${INTEROP_CBLAS_INCLUDE}")
  set(CMAKE_REQUIRED_LIBRARIES "${library}")
  check_symbol_exists(cblas_sgemm cblas.h INTEROP_CBLAS_IN_${name})
  if(INTEROP_CBLAS_IN_${name})
    get_filename_component(folder "${library}" DIRECTORY)
    # The real file, because the links to it may pass through /etc, which a sandbox hides.
    get_filename_component(library "${library}" REALPATH)
    get_filename_component(real_folder "${library}" DIRECTORY)
    set(LAB_CPU_FLAGS "-idirafter${INTEROP_CBLAS_INCLUDE}" "${library}" "-Wl,-rpath,${real_folder}")
    set(LAB_SANDBOX_PATHS "${INTEROP_CBLAS_INCLUDE}" "${folder}" "${real_folder}")
    unset(LAB_CPU_MISSING)
    break()
  endif()
endforeach()

# Any CUDA that the driver supports will do: it need not be the one whose ptxas Clang uses.
if(OFFLAB_GPU_BUILD_ARCH MATCHES "^sm_")
  set(roots $ENV{CUDA_HOME} $ENV{CUDA_PATH} $ENV{CUDA_ROOT} "${OFFLAB_GPU_CUDA}" /usr/local/cuda /opt/cuda)
  find_path(INTEROP_CUBLAS_INCLUDE cublas_v2.h HINTS ${roots} PATH_SUFFIXES include)
  find_path(INTEROP_CUDART_INCLUDE cuda_runtime_api.h HINTS "${INTEROP_CUBLAS_INCLUDE}/.." ${roots} PATH_SUFFIXES include)
  foreach(name cublas cudart)
    find_library(INTEROP_LIB_${name} ${name} HINTS "${INTEROP_CUBLAS_INCLUDE}/.." ${roots} PATH_SUFFIXES lib64 lib)
  endforeach()
endif()
if(INTEROP_CUBLAS_INCLUDE AND INTEROP_CUDART_INCLUDE AND INTEROP_LIB_cublas AND INTEROP_LIB_cudart)
  set(LAB_GPU_FLAGS -DWITH_CUBLAS)
  foreach(found INTEROP_CUBLAS_INCLUDE INTEROP_CUDART_INCLUDE)
    get_filename_component(folder "${${found}}" REALPATH)
    list(APPEND LAB_GPU_FLAGS "-I${folder}")
    list(APPEND LAB_SANDBOX_PATHS "${folder}")
  endforeach()
  foreach(name cublas cudart)
    get_filename_component(library "${INTEROP_LIB_${name}}" REALPATH)
    get_filename_component(folder "${library}" DIRECTORY)
    list(APPEND LAB_GPU_FLAGS "-Wl,${library}" "-Wl,-rpath,${folder}")
    list(APPEND LAB_SANDBOX_PATHS "${folder}")
  endforeach()
else()
  set(LAB_GPU_MISSING "on a GPU it needs NVIDIA's cuBLAS. Set CUDA_HOME to a CUDA toolkit that has it, or use --device cpu")
endif()
