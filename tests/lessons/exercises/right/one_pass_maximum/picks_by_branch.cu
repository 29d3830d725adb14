__global__ void maximum(const int* x, int* highest, int n) {
  __shared__ int of_warp[4];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int best = x[min(i, n - 1)];
  for (int d = 1; d < 32; d *= 2) {
    int other = __shfl_xor_sync(~0u, best, d);
    if (other > best) best = other;
  }
  if (threadIdx.x % 32 == 31) of_warp[threadIdx.x / 32] = best;
  __syncthreads();
  if (threadIdx.x > 0) return;
  for (int w = 0; w < 4; ++w)
    if (of_warp[w] > best) best = of_warp[w];
  atomicMax(highest, best);
}
