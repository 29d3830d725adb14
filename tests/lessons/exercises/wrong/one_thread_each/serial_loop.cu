__global__ void square(const int* x, int* y, int n) {
  if (threadIdx.x > 0) return;
  for (int i = 0; i < n; ++i)
  y[i] = x[i] * x[i];
}
