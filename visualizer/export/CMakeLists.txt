warpwalk_library(export warpwalk_diagrams warpwalk_system)

# Looked up by hand: Cairo has only a pkg-config file, which demands the headers of X11.
find_path(WARPWALK_CAIRO_FOLDER cairo-ft.h PATH_SUFFIXES cairo REQUIRED)
find_path(WARPWALK_FREETYPE_FOLDER ft2build.h PATH_SUFFIXES freetype2 REQUIRED)
find_path(WARPWALK_GIF_FOLDER gif_lib.h REQUIRED)
find_library(WARPWALK_CAIRO_LIBRARY cairo REQUIRED)
find_library(WARPWALK_FREETYPE_LIBRARY freetype REQUIRED)
find_library(WARPWALK_GIF_LIBRARY gif REQUIRED)
target_include_directories(warpwalk_export SYSTEM PUBLIC
  "${WARPWALK_CAIRO_FOLDER}" "${WARPWALK_FREETYPE_FOLDER}" "${WARPWALK_GIF_FOLDER}")
target_link_libraries(warpwalk_export PUBLIC
  "${WARPWALK_CAIRO_LIBRARY}" "${WARPWALK_FREETYPE_LIBRARY}" "${WARPWALK_GIF_LIBRARY}")

warpwalk_embed(warpwalk_export "${CMAKE_CURRENT_SOURCE_DIR}/page.css" page_style)
warpwalk_embed(warpwalk_export "${CMAKE_CURRENT_SOURCE_DIR}/page.js" page_script)
