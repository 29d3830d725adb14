# Built with the tests, so that it keeps compiling, but run only by hand: see docs/performance.md.
add_executable(seek_benchmark seek_benchmark.cpp workloads.cpp)
set_target_properties(seek_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(seek_benchmark PRIVATE warpwalk_diagrams warpwalk_test_support fmt::fmt)

add_executable(tracer_benchmark tracer_benchmark.cpp measuring.cpp)
set_target_properties(tracer_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(tracer_benchmark PRIVATE warpwalk_diagrams warpwalk_native warpwalk_flags warpwalk_test_support warpwalk_worker)
target_compile_definitions(tracer_benchmark PRIVATE WARPWALK_HOST_COMPILER="${CMAKE_CXX_COMPILER}")
# It only starts what it times.
target_compile_options(tracer_benchmark PRIVATE -O0)
add_dependencies(tracer_benchmark warpwalk)

# See docs/timing.md.
add_executable(timing_benchmark timing_benchmark.cpp)
set_target_properties(timing_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(timing_benchmark PRIVATE warpwalk_timing warpwalk_flags)

add_executable(estimate_benchmark estimate_benchmark.cpp ladders.cpp ladder_comparison.cpp ladder_times.cpp)
set_target_properties(estimate_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(estimate_benchmark PRIVATE warpwalk_services warpwalk_timing warpwalk_flags)
# It only starts what it times.
target_compile_options(estimate_benchmark PRIVATE -O0)
# Comparing times nothing, so two ladders also guard the model in the tests.
foreach(ladder product sum)
  add_test(NAME Estimate.MeetsItsTargetsOnTheLadder_${ladder} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMAND estimate_benchmark compare tuning tests/benchmarks/ladders/measured/tuning.h100.json --only ${ladder}/)
endforeach()
