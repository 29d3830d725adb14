// A block of 32 x 8 threads transposes 32 x 32 elements.
__global__ void direct_transpose(const float* x, float* y,
                                 int n) {
  const int column = blockIdx.x * 32 + threadIdx.x;
  for (int k = threadIdx.y; k < 32; k += 8) {
    const int row = blockIdx.y * 32 + k;
    if (row < n && column < n)
      y[column * n + row] = x[row * n + column];
  }
}
