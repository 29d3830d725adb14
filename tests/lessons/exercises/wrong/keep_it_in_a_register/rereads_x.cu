__global__ void power(const int* x, int* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int product = 1;
  for (int k = 0; k < 8; ++k) product = product * x[i];
  y[i] = product;
}
