// No reduction, and a loop on one line.
__global__ void strided_add(const float* a, const float* b, float* c, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int hop = gridDim.x * blockDim.x;
  for (int i = first; i < n; i += hop) c[i] = a[i] + b[i];
}
