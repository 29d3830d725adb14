__global__ void copy(const float* x, float* y, int n) {
  if (threadIdx.x > 0) return;
  for (int i = 0; i < n; ++i) y[i] = x[i];
}
