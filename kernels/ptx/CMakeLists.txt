warpwalk_library(ptx warpwalk_trace)
