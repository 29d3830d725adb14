add_subdirectory(flags)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(warpwalk ${sources})
target_compile_definitions(warpwalk PRIVATE WARPWALK_VERSION="${PROJECT_VERSION}")
target_link_libraries(warpwalk PRIVATE warpwalk_flags warpwalk_services warpwalk_web warpwalk_worker)
target_precompile_headers(warpwalk REUSE_FROM common_headers)
