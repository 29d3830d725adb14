warpwalk_library(ir PORTABLE warpwalk_pruning warpwalk_ptx)
foreach(header cuda assert vectors intrinsics maths atomics warps wide narrow half bfloat16 fp8 groups block_reduce
    atomic_ref cstdint standard)
  warpwalk_embed(warpwalk_ir "${CMAKE_CURRENT_SOURCE_DIR}/include/${header}.cuh" ${header}_for_clang)
endforeach()
