cmake_minimum_required(VERSION 3.25)
project(warpwalk VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/settings.cmake)
if(EMSCRIPTEN)
  include(cmake/webassembly.cmake)
else()
  include(cmake/dependencies.cmake)
endif()
include(cmake/targets.cmake)
enable_testing()

# In order of dependence: a folder uses only those before it.
warpwalk_folders(
  kernels/base kernels/system kernels/trace kernels/screening kernels/compiler kernels/devices kernels/run
  kernels/launch/spec kernels/timing/results kernels/timing/estimate kernels/catalog kernels/launch
  kernels/programs kernels/native kernels/timing kernels/portability
  visualizer/replay visualizer/findings visualizer/diagrams visualizer/export lessons/engine app)

if(NOT EMSCRIPTEN)
  add_subdirectory(tests)
  include(cmake/install.cmake)
endif()
