warpwalk_library(run PORTABLE warpwalk_devices)
add_subdirectory(optimised)
