warpwalk_library(flags PORTABLE warpwalk_spec CLI11::CLI11)
