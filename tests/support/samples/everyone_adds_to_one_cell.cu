// A barrier does not make a plain += safe.
__global__ void inner(const float* a, const float* b, float* total) {
  const float product = a[threadIdx.x] * b[threadIdx.x];
  __syncthreads();
  *total += product;
}
