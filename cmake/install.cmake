# `cmake --install`. Everything but the menu entry and the manual lies in one folder, laid out as the checkout is,
# and is found from the program's own place. So an install can be moved.
set(home lib/warpwalk)

install(PROGRAMS $<TARGET_FILE:warpwalk> $<TARGET_FILE:warpwalk-window> DESTINATION ${home})
install(TARGETS warpwalk_cudart warpwalk_stopwatch DESTINATION ${home})
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/link")
file(CREATE_LINK ../${home}/warpwalk "${PROJECT_BINARY_DIR}/link/warpwalk" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/link/warpwalk" DESTINATION bin)

# Under lessons/, a folder with no build file is data.
set(data_folders assets kernels/portability/examples kernels/timing/baselines)
file(GLOB lesson_folders CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" lessons/*)
foreach(folder ${lesson_folders})
  if(IS_DIRECTORY "${PROJECT_SOURCE_DIR}/${folder}" AND NOT EXISTS "${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    list(APPEND data_folders ${folder})
  endif()
endforeach()
foreach(folder ${data_folders})
  install(DIRECTORY ${folder}/ DESTINATION ${home}/${folder})
endforeach()
install(FILES kernels/portability/locate_package.cmake DESTINATION ${home}/kernels/portability)
install(DIRECTORY kernels/catalog DESTINATION ${home}/kernels REGEX "/catalog/(CMakeLists.txt|[^/]*\\.[ch]pp)$" EXCLUDE)
# What app/web/build has made, if it has been run.
install(DIRECTORY "${PROJECT_SOURCE_DIR}/build/web/site" DESTINATION ${home} OPTIONAL)

install(FILES assets/desktop/warpwalk.desktop DESTINATION share/applications)
install(FILES assets/desktop/warpwalk.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES LICENSE NOTICES.md README.md DESTINATION share/doc/warpwalk)
install(DIRECTORY docs DESTINATION share/doc/warpwalk)
# For the manual's pictures, and its links to examples.
foreach(folder assets kernels lessons)
  file(CREATE_LINK ../../../${home}/${folder} "${PROJECT_BINARY_DIR}/link/${folder}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/link/${folder}" DESTINATION share/doc/warpwalk)
endforeach()

# A build against the system's own libraries and toolkit goes on using those.
if(EXISTS "${WARPWALK_ENVIRONMENT}/conda-meta")
  string(CONFIGURE [[
    get_filename_component(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
    message(STATUS "Installing: ${prefix}/@home@/environment")
    execute_process(COMMAND bash "@PROJECT_SOURCE_DIR@/cmake/carry_environment.sh" "@WARPWALK_ENVIRONMENT@"
      "${prefix}/@home@/environment" "${prefix}/share/doc/warpwalk/licences"
      "$<TARGET_FILE:warpwalk>" "$<TARGET_FILE:warpwalk-window>" COMMAND_ERROR_IS_FATAL ANY)
    # Conda's GCC adds an absolute path of its own, which INSTALL_RPATH would leave in place.
    foreach(program warpwalk warpwalk-window)
      file(RPATH_SET FILE "${prefix}/@home@/${program}" NEW_RPATH "$ORIGIN/environment/lib")
    endforeach()
  ]] carry_environment @ONLY)
  install(CODE "${carry_environment}")
endif()
