add_test(NAME Environment.InstallsOnceAndRetries COMMAND bash tests/cmake/environment_test.sh
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
