add_executable(run_unguarded run_unguarded.cpp)
set_target_properties(run_unguarded PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(run_unguarded PRIVATE warpwalk_native warpwalk_flags)
