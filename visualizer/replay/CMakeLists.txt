warpwalk_library(replay warpwalk_trace Threads::Threads)
