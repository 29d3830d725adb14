warpwalk_library(lower warpwalk_ptx)
