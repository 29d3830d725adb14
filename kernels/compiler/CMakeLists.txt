warpwalk_library(compiler PORTABLE warpwalk_trace)
warpwalk_folders(source ptx lower ir)
