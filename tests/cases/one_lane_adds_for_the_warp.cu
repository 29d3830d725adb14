// A vote counts for the whole warp.
// launch: --grid 1 --block 32 --arg x=iota(32) --arg count=zeros(1)
// expect: {"errors": [], "not": ["atomic-contention"], "buffers": {"count": [32]}}
__global__ void tally(const int* x, int* count) {
  const unsigned votes = __ballot_sync(0xffffffff, x[threadIdx.x] >= 0);
  if (threadIdx.x == 0) atomicAdd(count, __popc(votes));
}
