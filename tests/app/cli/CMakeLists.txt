warpwalk_tests(cli warpwalk_base nlohmann_json::nlohmann_json)
add_dependencies(cli_tests warpwalk)
