# warpwalk_library(NAME DEPENDENCY...): the sources of the current folder, as the library warpwalk_NAME.
function(warpwalk_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(warpwalk_${name} STATIC ${sources})
  target_include_directories(warpwalk_${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(warpwalk_${name} PUBLIC ${ARGN})
endfunction()

# warpwalk_tests(NAME DEPENDENCY...): the sources of the current folder, as the test program NAME_tests.
function(warpwalk_tests name)
  include(GoogleTest)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  # Optimising tests takes longer than it saves, except for the brute-force race checker.
  if(NOT name STREQUAL "races")
    target_compile_options(${name}_tests PRIVATE -O0)
  endif()
  # Tests name their files relative to the checkout, so a built test also runs in a copy of it.
  gtest_discover_tests(${name}_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

# warpwalk_embed(TARGET FILE SYMBOL): the text of FILE, as `const char* const warpwalk::embedded::SYMBOL`.
function(warpwalk_embed target file symbol)
  file(READ "${file}" text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.cpp")
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT
    "namespace warpwalk::embedded {\nextern const char* const @symbol@ = R\"embedded(@text@)embedded\";\n}\n")
  target_sources(${target} PRIVATE "${output}")
endfunction()
