# Compiles every header in one file. Two definitions of one name then fail here. Otherwise the linker silently keeps
# one type's inline functions for both.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  "${PROJECT_SOURCE_DIR}/app/*.hpp" "${PROJECT_SOURCE_DIR}/kernels/*.hpp" "${PROJECT_SOURCE_DIR}/lessons/*.hpp"
  "${PROJECT_SOURCE_DIR}/tests/*.hpp" "${PROJECT_SOURCE_DIR}/visualizer/*.hpp")
# These belong to programs that warpwalk builds.
list(FILTER headers EXCLUDE REGEX "^(app/web/node_modules|kernels/portability/examples|lessons/exercises|tests/programs|tests/.*/fixtures)/")
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
list(JOIN headers "" includes)
file(CONFIGURE OUTPUT all_headers.cpp CONTENT "${includes}")

add_library(all_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp")
target_compile_options(all_headers PRIVATE -O0 -Wno-shadow)
target_include_directories(all_headers PRIVATE
  "$<TARGET_PROPERTY:warpwalk-window,INCLUDE_DIRECTORIES>")
target_link_libraries(all_headers PRIVATE cuda_headers fmt::fmt nlohmann_json::nlohmann_json GTest::gmock)
