warpwalk_library(screening PORTABLE warpwalk_trace)
warpwalk_hot(screening)
