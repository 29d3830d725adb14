set(generator "${PROJECT_SOURCE_DIR}/tests/kernels/compiler/random_kernels")
add_executable(print_random_kernels print_random_kernels.cpp "${generator}/expressions.cpp" "${generator}/generator.cpp")
set_target_properties(print_random_kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests"
  UNITY_BUILD OFF)
target_link_libraries(print_random_kernels PRIVATE warpwalk_system)
target_compile_options(print_random_kernels PRIVATE -O0)
