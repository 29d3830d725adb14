warpwalk_library(ptx PORTABLE warpwalk_trace)
