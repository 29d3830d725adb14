warpwalk_library(system warpwalk_base)
set_source_files_properties(locations.cpp PROPERTIES COMPILE_DEFINITIONS
  "WARPWALK_CHECKOUT=\"${PROJECT_SOURCE_DIR}\";WARPWALK_ENVIRONMENT=\"${WARPWALK_ENVIRONMENT}\"")
