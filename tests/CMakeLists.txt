add_subdirectory(support)

# Every folder with a build file of its own is one test program.
file(GLOB_RECURSE build_files CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER build_files EXCLUDE REGEX "/tests/(support/)?CMakeLists.txt$")
foreach(build_file ${build_files})
  cmake_path(GET build_file PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
