__global__ void triad(const float* a, const float* b,
                      float* c, float s, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < n; i += gridDim.x * blockDim.x)
    { c[i] = s * b[i]; c[i] += a[i]; }
}
