// A library's block reduction, with a ragged tail.
// launch: --grid 1 --block 64 --arg x=iota(50) --arg n=50 --arg total=uninit(1)
// expect: {"errors": [], "buffers": {"total": [1225]}}
#include <cub/block/block_reduce.cuh>
__global__ void sum(const float* x, int n, float* total) {
  using Reduce = cub::BlockReduce<float, 64>;
  __shared__ Reduce::TempStorage storage;
  const float all = Reduce(storage).Sum(threadIdx.x < n ? x[threadIdx.x] : 0, n);
  if (threadIdx.x == 0) *total = all;
}
