__global__ void histogram(const int* degrees, int* bins,
                          int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[degrees[i] / 10], 1);
}
