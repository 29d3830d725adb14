warpwalk_library(base fmt::fmt)
