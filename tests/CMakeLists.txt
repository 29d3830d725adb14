if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/support/CMakeLists.txt")
  add_subdirectory(support)
endif()

# Every folder with a build file of its own is one test program.
file(GLOB_RECURSE build_files CONFIGURE_DEPENDS app/CMakeLists.txt kernels/CMakeLists.txt visualizer/CMakeLists.txt)
foreach(build_file ${build_files})
  cmake_path(GET build_file PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
