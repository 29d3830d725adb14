# Built with the tests, so that it keeps compiling, but run only by hand: see docs/performance.md.
add_executable(seek_benchmark seek_benchmark.cpp workloads.cpp)
set_target_properties(seek_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(seek_benchmark PRIVATE warpwalk_diagrams warpwalk_test_support fmt::fmt)
