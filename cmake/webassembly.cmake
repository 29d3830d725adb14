# The libraries of a build with Emscripten, under the names that cmake/dependencies.cmake gives them.
# app/web/build passes the two folders.
set(WARPWALK_HEADERS "${WARPWALK_ENVIRONMENT}/include")
# Found below. Any folder of ours in their place would lose its warnings.
foreach(name UTFCPP BOOST STB_FOLDER)
  set(WARPWALK_${name} "${WARPWALK_NODE_MODULES}")
endforeach()
set(WARPWALK_ICONV c)

# The main environment's headers come last, so that its iconv.h does not hide the C library's.
add_compile_options(-fwasm-exceptions -fexperimental-library -msimd128 "-idirafter${WARPWALK_HEADERS}"
  "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=" "-ffile-prefix-map=${WARPWALK_ENVIRONMENT}/=")
add_compile_definitions(FMT_HEADER_ONLY)
foreach(library fmt::fmt nlohmann_json::nlohmann_json CLI11::CLI11 Threads::Threads)
  add_library(${library} INTERFACE IMPORTED)
endforeach()

add_library(cuda_headers INTERFACE)
file(GLOB cuda_folder "${WARPWALK_ENVIRONMENT}/targets/*/include")
target_include_directories(cuda_headers SYSTEM INTERFACE "${cuda_folder}")

set(zstd "${WARPWALK_NODE_MODULES}/zstd-napi/deps/zstd/lib")
file(GLOB zstd_sources "${zstd}/common/*.c" "${zstd}/decompress/*.c")
add_library(zstd STATIC ${zstd_sources})
target_compile_options(zstd PRIVATE -w)
set_target_properties(zstd PROPERTIES UNITY_BUILD OFF)
add_library(zstd::libzstd_shared ALIAS zstd)
