// Counts readings of 0 to 100 degrees; 100 joins the top bin.
__global__ void global_histogram(const int* degrees, int n,
                                 int* bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[min(degrees[i] / 10, 9)], 1);
}
