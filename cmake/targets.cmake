# warpwalk_precompile(NAME DEPENDENCY...): cmake/NAME.hpp, for targets that are compiled with the same options.
function(warpwalk_precompile name)
  file(CONFIGURE OUTPUT "${name}.cpp" CONTENT "")
  add_library(${name} OBJECT "${PROJECT_BINARY_DIR}/${name}.cpp")
  target_link_libraries(${name} PRIVATE fmt::fmt ${ARGN})
  # By a relative name, so that ccache serves other checkouts too.
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_precompile_headers(${name} PRIVATE "<cmake/${name}.hpp>")
endfunction()

warpwalk_precompile(common_headers)
if(NOT EMSCRIPTEN)
  warpwalk_precompile(test_headers GTest::gmock nlohmann_json::nlohmann_json)
  target_compile_options(test_headers PRIVATE -O0)
endif()

# warpwalk_folders(FOLDER...): adds them. A build for WebAssembly leaves out those whose own library or program is
# not portable.
function(warpwalk_folders)
  foreach(folder ${ARGN})
    file(STRINGS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt" own REGEX "^(warpwalk_library|add_executable.warpwalk)")
    if(NOT EMSCRIPTEN OR NOT own OR own MATCHES PORTABLE)
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()

# warpwalk_library(NAME [PORTABLE] DEPENDENCY...): the sources of the current folder, as the library warpwalk_NAME.
# It may include only its own headers and those of its dependencies, which must be defined already. A portable one
# depends only on portable ones, and uses no process, file or toolkit of its own.
function(warpwalk_library name)
  cmake_parse_arguments(PARSE_ARGV 1 is PORTABLE "" "")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp *.hpp)
  file(RELATIVE_PATH folders "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  foreach(dependency ${is_UNPARSED_ARGUMENTS})
    if(dependency MATCHES "^warpwalk_")
      get_target_property(below ${dependency} WARPWALK_FOLDERS)
      get_target_property(is_portable_too ${dependency} WARPWALK_PORTABLE)
      if(is_PORTABLE AND NOT is_portable_too)
        message(FATAL_ERROR "warpwalk_${name} is portable, so it cannot use ${dependency}")
      endif()
      list(APPEND folders ${below})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set(check "${PROJECT_SOURCE_DIR}/cmake/check_dependencies.cmake")
  add_custom_command(OUTPUT checked DEPENDS ${sources} "${check}" COMMENT "Checking what ${name} uses" VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${sources}" "-DFOLDERS=${folders}" -DPORTABLE=${is_PORTABLE} -P "${check}"
    COMMAND "${CMAKE_COMMAND}" -E touch checked)
  add_custom_target(check_${name} ALL DEPENDS checked)

  add_library(warpwalk_${name} STATIC ${sources})
  set_target_properties(warpwalk_${name} PROPERTIES WARPWALK_FOLDERS "${folders}" WARPWALK_PORTABLE ${is_PORTABLE})
  target_include_directories(warpwalk_${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(warpwalk_${name} PUBLIC ${is_UNPARSED_ARGUMENTS})
  target_precompile_headers(warpwalk_${name} REUSE_FROM common_headers)
endfunction()

# warpwalk_hot(NAME): the library runs for every thread's every step, so it is optimised for speed in any build.
function(warpwalk_hot name)
  if(EMSCRIPTEN)
    target_compile_options(warpwalk_${name} PRIVATE -O2)
    set_target_properties(warpwalk_${name} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  endif()
endfunction()

# warpwalk_tests(NAME DEPENDENCY...): the sources of the current folder, as the test program NAME_tests.
function(warpwalk_tests name)
  include(GoogleTest)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(${name}_tests PRIVATE ${ARGN} fmt::fmt nlohmann_json::nlohmann_json GTest::gmock
    GTest::gtest_main)
  # Optimising tests takes longer than it saves, except for the brute-force race checker.
  if(NOT name STREQUAL "races")
    target_compile_options(${name}_tests PRIVATE -O0)
    target_precompile_headers(${name}_tests REUSE_FROM test_headers)
  endif()
  # Tests name their files relative to the checkout, so a built test also runs in a copy of it.
  # Their answers are our own, so they are graded even where there is no sandbox.
  gtest_discover_tests(${name}_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES ENVIRONMENT WARPWALK_TRUST_ANSWERS=1)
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
