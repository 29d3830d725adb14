// Threads that return or exit early, some before a barrier that the rest pass.
// launch: --grid 1 --block 7 --arg x=random(7,21) --arg y=zeros(7) --arg live=4
// launch: --grid 2 --block 32 --arg x=random(64,21) --arg y=zeros(64) --arg live=21
// launch: --grid 1 --block 65 --arg x=random(65,21) --arg y=zeros(65) --arg live=43
// launch: --grid 1 --block 128 --arg x=random(128,21) --arg y=zeros(128) --arg live=85

__device__ int first_factor(int value) {
  for (int factor = 2; factor < 6; ++factor) {
    if (value % factor == 0) return factor;
  }
  if (value > 20) asm volatile("exit;");
  return 1;
}

__global__ void early_exits(const int* x, int* y, int live) {
  __shared__ int cells[128];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x >= live) return;
  cells[threadIdx.x] = x[i] + i;
  __syncthreads();
  y[i] = -1;
  y[i] = first_factor(cells[live - 1 - threadIdx.x]);
}
