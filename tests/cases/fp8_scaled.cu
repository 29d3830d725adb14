// fp8 and its packs hold numbers, not bit patterns.
// launch: --block 1 --arg x=[1,-2.5,3,448] --arg scale=[0.25] --arg offsets=[1,2] --arg y=uninit(1) --arg z=uninit(1)
// expect: {"errors": [], "buffers": {"x": [1, -2.5, 3, 448], "y": [1.25, 1.375, 0.75, 112], "z": [-2.5]}}
#include <cuda_fp8.h>

__global__ void rescale(const __nv_fp8x4_e4m3* x, const __nv_fp8_e8m0* scale, __nv_fp8x2_e5m2 offsets, float4* y,
                        __nv_fp8_e5m2* z) {
  float4 v = static_cast<float4>(*x);
  float2 offset = static_cast<float2>(offsets);
  float s = static_cast<float>(*scale);
  *y = make_float4(v.x * s + offset.x, v.y * s + offset.y, v.z * s, v.w * s);
  *z = __nv_fp8_e5m2(v.y);
}
