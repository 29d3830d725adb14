warpwalk_library(web warpwalk_session warpwalk_export warpwalk_timing)

warpwalk_embed(warpwalk_web "${CMAKE_CURRENT_SOURCE_DIR}/site.css" site_style)
foreach(script progress frame question versions lesson_page)
  warpwalk_embed(warpwalk_web "${CMAKE_CURRENT_SOURCE_DIR}/${script}.js" ${script}_script)
endforeach()
