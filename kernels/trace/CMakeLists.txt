warpwalk_library(trace warpwalk_base)
