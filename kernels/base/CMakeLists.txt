warpwalk_library(base fmt::fmt zstd::libzstd_shared)
set_source_files_properties(locations.cpp PROPERTIES COMPILE_DEFINITIONS
  "WARPWALK_CHECKOUT=\"${PROJECT_SOURCE_DIR}\";WARPWALK_ENVIRONMENT=\"${WARPWALK_ENVIRONMENT}\"")
