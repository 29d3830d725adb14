warpwalk_library(devices PORTABLE warpwalk_lower Threads::Threads)
add_subdirectory(cpu)
add_subdirectory(gpu)
