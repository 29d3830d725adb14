// Each warp runs one side.
// launch: --grid 1 --block 64 --arg v=iota(64)
// expect: {"errors": [], "not": ["divergence"]}
__global__ void sides(int* v) {
  if (threadIdx.x / 32 == 0) {
    v[threadIdx.x] += 1;
  } else {
    v[threadIdx.x] *= 2;
  }
}
