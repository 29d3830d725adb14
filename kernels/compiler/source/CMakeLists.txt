warpwalk_library(source warpwalk_pruning warpwalk_system ${CMAKE_DL_LIBS})
target_link_libraries(warpwalk_source PRIVATE cuda_headers)
