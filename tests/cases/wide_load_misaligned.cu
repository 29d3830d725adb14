// A float4 that starts at the second float.
// launch: --grid 1 --block 2 --arg x=iota(12) --arg y=uninit(2)
// twin: wide_load_aligned
// expect: {"errors": ["misaligned"], "says": ["x[1]", "multiple of 16"]}
__global__ void fours(const float* x, float* y) {
  const float4 v = reinterpret_cast<const float4*>(x + 1)[threadIdx.x];
  y[threadIdx.x] = v.x + v.y + v.z + v.w;
}
