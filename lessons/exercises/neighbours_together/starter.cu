__global__ void copy(const float* x, float* y, int n) {
  int chunk = (n + 31) / 32;
  int first = threadIdx.x * chunk;
  for (int i = first; i < first + chunk && i < n; ++i)
    y[i] = x[i];
}
