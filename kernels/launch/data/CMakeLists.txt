warpwalk_library(data warpwalk_spec)
