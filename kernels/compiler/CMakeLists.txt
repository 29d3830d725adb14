warpwalk_library(compiler PORTABLE warpwalk_trace)
add_subdirectory(source)
add_subdirectory(ptx)
add_subdirectory(lower)
