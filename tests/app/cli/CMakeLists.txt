warpwalk_tests(cli warpwalk_system)

add_library(mock_driver MODULE mock_driver/mock_driver.cpp)
target_include_directories(mock_driver PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(mock_driver PRIVATE cuda_headers)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/mock_driver")
add_dependencies(cli_tests warpwalk mock_driver)
