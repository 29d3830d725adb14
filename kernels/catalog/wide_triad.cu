// c = a + s * b, four elements a thread.
__global__ void wide_triad(const float* a, const float* b,
                           float s, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 4) {
    const float4 p = ((const float4*)a)[i];
    const float4 q = ((const float4*)b)[i];
    ((float4*)c)[i] = {p.x + s * q.x, p.y + s * q.y,
                       p.z + s * q.z, p.w + s * q.w};
  }
  const int tail = n / 4 * 4 + i;
  if (tail < n) c[tail] = a[tail] + s * b[tail];
}
