warpwalk_library(trace PORTABLE warpwalk_base)
warpwalk_hot(trace)
