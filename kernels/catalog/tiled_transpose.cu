// A block of 32 x 8 threads transposes 32 x 32 elements.
// The launch file defines PADDING.
__global__ void tiled_transpose(const float* x, float* y,
                                int n) {
  __shared__ float tile[32][32 + PADDING];
  const int t = threadIdx.x;
  const int left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int k = threadIdx.y; k < 32; k += 8) {
    if (top + k < n && left + t < n)
      tile[k][t] = x[(top + k) * n + left + t];
  }
  __syncthreads();

  for (int k = threadIdx.y; k < 32; k += 8) {
    if (left + k < n && top + t < n)
      y[(left + k) * n + top + t] = tile[t][k];
  }
}
