warpwalk_library(trace PORTABLE warpwalk_base)
