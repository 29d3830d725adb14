# Finds where a barrier removes a race, by inserting it and running the launch again.
warpwalk_library(fixes PORTABLE warpwalk_launch warpwalk_findings)
