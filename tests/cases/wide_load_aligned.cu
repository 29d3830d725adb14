// A float4 that starts at the fifth.
// launch: --grid 1 --block 2 --arg x=iota(12) --arg y=uninit(2)
// expect: {"errors": [], "buffers": {"y": [22, 38]}}
__global__ void fours(const float* x, float* y) {
  const float4 v = reinterpret_cast<const float4*>(x + 4)[threadIdx.x];
  y[threadIdx.x] = v.x + v.y + v.z + v.w;
}
