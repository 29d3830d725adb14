# Libraries from the environment that environment.yml describes.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(zstd REQUIRED)
find_package(GTest REQUIRED)
find_package(Threads REQUIRED)

# Looked up by hand: find_package(CUDAToolkit) can mix a system toolkit's headers with the environment's library.
find_path(WARPWALK_CUDA_ROOT include/nvrtc.h
  PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES targets/x86_64-linux targets/sbsa-linux NO_DEFAULT_PATH REQUIRED)
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE "${WARPWALK_CUDA_ROOT}/include")

get_filename_component(WARPWALK_ENVIRONMENT "${WARPWALK_CUDA_ROOT}/../.." ABSOLUTE)
