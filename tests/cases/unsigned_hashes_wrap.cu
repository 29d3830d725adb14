// Unsigned arithmetic may wrap, even from and into ints.
// launch: --grid 1 --block 4 --arg x=iota(4,2000000000) --arg y=uninit(4)
// expect: {"errors": []}
__device__ unsigned scramble(unsigned h) {
  h = h * 1664525 + 1013904223;
  return (h ^ (h >> 15)) * 668265261;
}
__global__ void hash(const int* x, int* y) {
  unsigned h = x[threadIdx.x];
  h = h * 31 + x[threadIdx.x];
  y[threadIdx.x] = scramble(h) + h;
}
