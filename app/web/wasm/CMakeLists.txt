# The engine as WebAssembly, and with it the parts of a site. Any other build only checks that it compiles.
add_library(wasm_entry OBJECT entry.cpp)
target_link_libraries(wasm_entry PUBLIC warpwalk_engine)
if(NOT EMSCRIPTEN)
  return()
endif()

add_executable(engine)
target_link_libraries(engine PRIVATE wasm_entry)
set_target_properties(engine PROPERTIES SUFFIX .wasm)
# -O1, since Emscripten's own Binaryen is too old for what its clang writes. The stack is as deep as on Linux.
target_link_options(engine PRIVATE -O1 -fwasm-exceptions -fexperimental-library --no-entry -sSTANDALONE_WASM
  -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB -sINITIAL_MEMORY=32MB -sERROR_ON_UNDEFINED_SYMBOLS=0 -sASSERTIONS=0
  -Wl,--strip-all,--compress-relocations,--stack-first
  -sEXPORTED_FUNCTIONS=_warpwalk_resize,_warpwalk_data,_warpwalk_size,_warpwalk_reply)

file(GLOB_RECURSE client CONFIGURE_DEPENDS ../client/* ../offline/* ../tools/*)
add_custom_command(OUTPUT "${PROJECT_BINARY_DIR}/site/index.html" DEPENDS engine ${client} ../package-lock.json
  COMMENT "Bundling the site's parts" VERBATIM
  COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/../tools/bundle.ts" $<TARGET_FILE:engine> "${PROJECT_BINARY_DIR}/site"
    "${WARPWALK_ENVIRONMENT}")
add_custom_target(site_parts ALL DEPENDS "${PROJECT_BINARY_DIR}/site/index.html")
