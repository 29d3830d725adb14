# Language level, warnings and output places for every target.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
if(EMSCRIPTEN)
  # A lesson waits for the download. warpwalk_hot() marks what is built for speed.
  set(CMAKE_CXX_FLAGS_RELEASE "-Oz")
  set(CMAKE_C_FLAGS_RELEASE "-Os")
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE_PROGRAM}" sloppiness=pch_defines,time_macros)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Werror -Wno-missing-field-initializers)

# A unity build compiles a folder's sources in batches, so that templates are instantiated and optimised once a batch.
if(CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 20 CACHE STRING "Sources in a batch, or 0 for a whole folder")
  # GCC takes the sources of a batch for headers, in which a member's type may not be anonymous.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()
