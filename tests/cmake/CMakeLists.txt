add_test(NAME Environment.InstallsOnceAndRetries COMMAND bash tests/cmake/environment_test.sh
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME Dependencies.FaultsAreRefused COMMAND bash tests/cmake/dependencies_test.sh "${CMAKE_COMMAND}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
