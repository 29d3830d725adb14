warpwalk_library(devices PORTABLE warpwalk_lower)
add_subdirectory(cpu)
add_subdirectory(gpu)
