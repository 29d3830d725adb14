warpwalk_tests(ir warpwalk_ir warpwalk_grading warpwalk_native warpwalk_flags warpwalk_test_support)
target_sources(ir_tests PRIVATE ../random_kernels/expressions.cpp ../random_kernels/generator.cpp)
set_source_files_properties(../random_kernels/expressions.cpp ../random_kernels/generator.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
