# Its headers are for test programs that link what they need.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warpwalk_test_support STATIC ${sources})
target_link_libraries(warpwalk_test_support PUBLIC warpwalk_optimised warpwalk_cpu)
target_precompile_headers(warpwalk_test_support REUSE_FROM common_headers)
