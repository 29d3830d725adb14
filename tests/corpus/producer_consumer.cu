// Each warp waits for a flag from the warp after it, so the first to start is the last to finish.
// launch: --grid 1 --block 65 --arg out=zeros(65)
// launch: --grid 2 --block 128 --arg out=zeros(256)
// order-dependent

#include <cuda/atomic>

using Flag = cuda::atomic_ref<int, cuda::thread_scope_block>;

__global__ void producer_consumer(int* out) {
  __shared__ int ready[4];
  __shared__ int message[4];
  const int warp = threadIdx.x / 32;
  if (threadIdx.x < 4) ready[threadIdx.x] = 0;
  __syncthreads();
  int received = blockIdx.x;
  if (32 * (warp + 1) < blockDim.x) {
    while (Flag(ready[warp + 1]).load(cuda::memory_order_acquire) == 0) {
    }
    received = message[warp + 1];
  }
  if (threadIdx.x % 32 == 0) {
    message[warp] = 10 * received + warp;
    Flag(ready[warp]).store(1, cuda::memory_order_release);
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = received;
}
