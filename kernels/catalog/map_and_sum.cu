using Total = unsigned long long;

// Stands for real work. No two words give the same result.
__device__ unsigned stir(unsigned word, int steps) {
  for (int step = 0; step < steps; ++step) {
    word = (word ^ word >> 15) * 0x2c1b3c6d;
    word = (word ^ word >> 12) * 0x297a2d39 + 1;
  }
  return word;
}

__global__ void map_and_sum(const unsigned* chunk, int n,
                            int steps, Total* total) {
  Total mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x)
    mine += stir(chunk[i], steps);

  for (int stride = 16; stride > 0; stride /= 2)
    mine += __shfl_down_sync(0xffffffff, mine, stride);
  if (threadIdx.x % 32 == 0) atomicAdd(total, mine);
}
