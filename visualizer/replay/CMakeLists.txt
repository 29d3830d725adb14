warpwalk_library(replay PORTABLE warpwalk_trace Threads::Threads)
