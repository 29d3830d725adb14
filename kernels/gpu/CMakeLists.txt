warpwalk_library(gpu warpwalk_device warpwalk_compile cuda_headers ${CMAKE_DL_LIBS})
