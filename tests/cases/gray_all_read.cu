// Three channels of four are combined, though one wide load reads all four.
// launch: --grid 1 --block 4 --arg rgba=iota(16) --arg y=uninit(4)
// expect: {"errors": []}
__global__ void gray(const float* rgba, float* y) {
  const float4 pixel = reinterpret_cast<const float4*>(rgba)[threadIdx.x];
  y[threadIdx.x] = 0.3f * pixel.x + 0.6f * pixel.y + 0.1f * pixel.z;
}
