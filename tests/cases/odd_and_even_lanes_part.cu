// Every warp runs both sides.
// launch: --grid 1 --block 64 --arg v=iota(64)
// twin: whole_warps_agree
// expect: {"errors": [], "others": ["divergence"], "says": ["Warp 0 diverges here", "16"]}
__global__ void sides(int* v) {
  if (threadIdx.x % 2 == 0) {
    v[threadIdx.x] += 1;
  } else {
    v[threadIdx.x] *= 2;
  }
}
