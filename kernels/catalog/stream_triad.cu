// c = a + s * b, one element a thread.
__global__ void stream_triad(const float* a, const float* b,
                             float s, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + s * b[i];
}
