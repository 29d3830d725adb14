__global__ void histogram(const int* degrees, int* bins,
                          int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int bin = degrees[i] / 10;
  if (bin < 10) atomicAdd(&bins[bin], 1);
}
