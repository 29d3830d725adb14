warpwalk_tests(window warpwalk_base fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(window_tests warpwalk warpwalk-window)
