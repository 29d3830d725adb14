warpwalk_library(spec PORTABLE warpwalk_devices nlohmann_json::nlohmann_json)
