// 32 lanes take turns at one cell.
// launch: --grid 1 --block 32 --arg x=iota(32) --arg count=zeros(1)
// twin: one_lane_adds_for_the_warp
// expect: {"errors": [], "others": ["atomic-contention"], "buffers": {"count": [32]}, "says": ["32 lanes"]}
__global__ void tally(const int* x, int* count) {
  if (x[threadIdx.x] >= 0) atomicAdd(count, 1);
}
