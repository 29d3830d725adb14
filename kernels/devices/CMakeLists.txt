warpwalk_library(devices PORTABLE warpwalk_lower Threads::Threads)
warpwalk_folders(cpu gpu)
