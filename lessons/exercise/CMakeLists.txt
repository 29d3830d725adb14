# Needs no compiler or device, so the window may link it.
warpwalk_library(exercise warpwalk_spec warpwalk_findings)
