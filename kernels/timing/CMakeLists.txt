# Apart from the rest, so that the window reads timings without linking a device.
add_library(warpwalk_timing_json STATIC timing_json.cpp)
target_link_libraries(warpwalk_timing_json PUBLIC warpwalk_base nlohmann_json::nlohmann_json)

add_library(warpwalk_timing STATIC sampling.cpp shapes.cpp timer.cpp)
target_link_libraries(warpwalk_timing PUBLIC warpwalk_timing_json warpwalk_launch)
