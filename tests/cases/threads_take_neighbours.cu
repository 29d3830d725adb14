// A warp takes 32 neighbours at a time.
// launch: --grid 1 --block 32 --arg v=iota(256)
// expect: {"errors": [], "not": ["uncoalesced"]}
__global__ void twice(float* v) {
  for (int k = 0; k < 8; ++k) v[k * 32 + threadIdx.x] *= 2;
}
