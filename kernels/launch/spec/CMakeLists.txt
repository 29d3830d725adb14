# Looked up by hand: find_package(Iconv) pairs the C library's functions with the environment's header.
find_library(WARPWALK_ICONV iconv REQUIRED)

# Needs no compiler or device, so the window may link it.
warpwalk_library(spec warpwalk_trace nlohmann_json::nlohmann_json "${WARPWALK_ICONV}")
