find_path(WARPWALK_BOOST boost/spirit/home/x3.hpp REQUIRED)

warpwalk_library(data PORTABLE warpwalk_spec)
target_include_directories(warpwalk_data SYSTEM PRIVATE "${WARPWALK_BOOST}")
