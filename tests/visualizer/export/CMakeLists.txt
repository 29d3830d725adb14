warpwalk_tests(export warpwalk_export warpwalk_samples nlohmann_json::nlohmann_json)
target_sources(export_tests PRIVATE "${PROJECT_SOURCE_DIR}/tests/app/window/child.cpp")
