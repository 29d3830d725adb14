# Built and run by .ci/sanitize. It takes the lessons' parsers as sources, since their library needs every diagram.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fuzz EXCLUDE_FROM_ALL ${sources})
foreach(parser moment prose)
  target_sources(fuzz PRIVATE "${PROJECT_SOURCE_DIR}/lessons/engine/lesson/${parser}.cpp")
endforeach()
target_link_libraries(fuzz PRIVATE warpwalk_source warpwalk_lower warpwalk_data warpwalk_suggestion warpwalk_findings)
target_precompile_headers(fuzz REUSE_FROM common_headers)
