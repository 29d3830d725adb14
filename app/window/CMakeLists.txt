foreach(folder editor panels course/layout course)
  add_subdirectory(${folder})
endforeach()

find_package(glfw3 REQUIRED)
find_package(glad REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(warpwalk-window ${sources})
target_link_libraries(warpwalk-window PRIVATE
  warpwalk_course warpwalk_export warpwalk_worker
  nlohmann_json::nlohmann_json glfw glad::glad)
target_precompile_headers(warpwalk-window REUSE_FROM common_headers)
