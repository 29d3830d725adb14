// The block that draws the last ticket adds up what the others left.
__global__ void last_block_sums(const int* x, int* partial, unsigned* tickets, int* total) {
  int v = x[blockIdx.x * 4 + threadIdx.x];
  v += __shfl_xor_sync(0xfu, v, 2);
  v += __shfl_xor_sync(0xfu, v, 1);
  if (threadIdx.x != 0) return;
  partial[blockIdx.x] = v;
  __threadfence();
  if (atomicAdd(tickets, 1) != gridDim.x - 1) return;
  __threadfence();
  int sum = 0;
  for (int b = 0; b < gridDim.x; ++b) sum += partial[b];
  *total = sum;
}
