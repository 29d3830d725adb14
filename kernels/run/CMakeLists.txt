warpwalk_library(run PORTABLE warpwalk_devices)
warpwalk_folders(optimised)
