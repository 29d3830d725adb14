// CUB: block reductions, of full and partial tiles.
// launch: --grid 1 --block 1 -D WIDTH=1 --arg x=random(1,28) --arg y=zeros(2)
// launch: --grid 2 --block 7 -D WIDTH=7 --arg x=random(14,28) --arg y=zeros(4)
// launch: --grid 1 --block 32 -D WIDTH=32 --arg x=random(32,28) --arg y=zeros(2)
// launch: --grid 1 --block 65 -D WIDTH=65 --arg x=random(65,28) --arg y=zeros(2)
// launch: --grid 1 --block 128 -D WIDTH=128 --arg x=random(128,28) --arg y=zeros(2)

#include <cub/block/block_reduce.cuh>

struct Larger {
  __device__ float operator()(float a, float b) const { return a > b ? a : b; }
};

__global__ void cub_reduce(const int* x, float* y) {
  using Sum = cub::BlockReduce<int, WIDTH>;
  using Largest = cub::BlockReduce<float, WIDTH, cub::BLOCK_REDUCE_RAKING>;
  __shared__ Sum::TempStorage sum_space;
  __shared__ Largest::TempStorage largest_space;
  const int value = x[blockIdx.x * WIDTH + threadIdx.x];
  const int sum = Sum(sum_space).Sum(value);
  const float largest =
      Largest(largest_space).Reduce(value + threadIdx.x / 256.0f, Larger(), (WIDTH + 1) / 2);
  if (threadIdx.x != 0) return;
  y[2 * blockIdx.x] = sum;
  y[2 * blockIdx.x + 1] = largest;
}
