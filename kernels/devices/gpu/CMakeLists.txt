warpwalk_library(gpu warpwalk_cpu warpwalk_devices warpwalk_screening warpwalk_source cuda_headers ${CMAKE_DL_LIBS})

# The probes are compiled when a GPU is first used, so building needs no GPU and no nvcc.
warpwalk_embed(warpwalk_gpu "${CMAKE_CURRENT_SOURCE_DIR}/probes.cu" probes_source)
warpwalk_embed(warpwalk_gpu "${CMAKE_CURRENT_SOURCE_DIR}/probe_layout.hpp" probe_layout_header)
warpwalk_embed(warpwalk_gpu "${PROJECT_SOURCE_DIR}/kernels/compiler/lower/rules.hpp" rules_header)
warpwalk_embed(warpwalk_gpu "${PROJECT_SOURCE_DIR}/kernels/trace/address.hpp" address_header)
