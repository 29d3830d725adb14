# The text and the launch form that a front end edits.
warpwalk_library(editing PORTABLE warpwalk_spec)
