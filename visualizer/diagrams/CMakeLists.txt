warpwalk_library(diagrams PORTABLE warpwalk_findings warpwalk_timing_results)

find_path(WARPWALK_STB_FOLDER imstb_truetype.h REQUIRED)
target_include_directories(warpwalk_diagrams SYSTEM PRIVATE "${WARPWALK_STB_FOLDER}")
