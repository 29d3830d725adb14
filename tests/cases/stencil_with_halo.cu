// A shared tile with halos; the border is left alone.
// launch: --grid 2 --block 8 --arg x=iota(22) --arg y=uninit(22)
// expect: {"errors": []}
__global__ void blur(const int* x, int* y) {
  __shared__ int tile[8 + 6];
  const int i = blockIdx.x * blockDim.x + threadIdx.x + 3, own = threadIdx.x + 3;
  tile[own] = x[i];
  if (threadIdx.x < 3) {
    tile[own - 3] = x[i - 3];
    tile[own + 8] = x[i + 8];
  }
  __syncthreads();
  int sum = 0;
  for (int k = -3; k <= 3; ++k) sum += tile[own + k];
  y[i] = sum;
}
