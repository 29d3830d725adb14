// Copies one element in every `stride`, from `offset` on.
__global__ void strided_copy(const float* x, int stride,
                             int offset, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[offset + i * stride];
}
