// Each thread has its own run, so a warp's accesses lie far apart.
// launch: --grid 1 --block 32 --arg v=iota(256)
// twin: threads_take_neighbours
// expect: {"errors": [], "others": ["uncoalesced"], "says": ["`v` that are 32 bytes apart (uncoalesced)", "32 where 4"]}
__global__ void twice(float* v) {
  for (int k = 0; k < 8; ++k) v[threadIdx.x * 8 + k] *= 2;
}
