find_package(CLI11 REQUIRED)
warpwalk_library(flags warpwalk_spec warpwalk_source CLI11::CLI11)
