add_subdirectory(spec)
add_subdirectory(data)

find_package(CLI11 REQUIRED)
warpwalk_library(launch warpwalk_spec warpwalk_data warpwalk_catalog warpwalk_compile warpwalk_runtime CLI11::CLI11)
