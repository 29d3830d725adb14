// A whole reduction inside a library, on one line.
#include <cub/block/block_reduce.cuh>

__global__ void cub_sum(const float* x, float* total) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage scratch;
  const float sum = Reduce(scratch).Sum(x[threadIdx.x]);
  if (threadIdx.x == 0) *total = sum;
}
