warpwalk_library(programs warpwalk_optimised warpwalk_spec warpwalk_estimate cuda_headers ${CMAKE_DL_LIBS})

# Linked into users' programs, by whichever g++ is at hand, so it needs no library of ours.
file(GLOB client_sources CONFIGURE_DEPENDS client/*.cpp)
add_library(warpwalk_cudart STATIC ${client_sources})
target_include_directories(warpwalk_cudart PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(warpwalk_cudart PRIVATE cuda_headers)
# Its hooks run at each access that a program makes.
target_compile_options(warpwalk_cudart PRIVATE -O2 -ftree-vectorize)
set_target_properties(warpwalk_cudart PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(warpwalk_programs warpwalk_cudart)

# Likewise, but in front of the real runtime, for timing.
add_library(warpwalk_stopwatch STATIC timed_program_client/stopwatch.cpp)
target_include_directories(warpwalk_stopwatch PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(warpwalk_stopwatch PRIVATE cuda_headers)
target_compile_options(warpwalk_stopwatch PRIVATE -fPIE)
set_target_properties(warpwalk_stopwatch PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(warpwalk_programs warpwalk_stopwatch)
