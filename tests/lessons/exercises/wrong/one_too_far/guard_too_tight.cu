__global__ void rises(const int* x, int* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n - 2) y[i] = x[i + 1] - x[i];
}
