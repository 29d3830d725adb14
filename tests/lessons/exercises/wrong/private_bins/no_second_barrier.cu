__global__ void histogram(const int* degrees, int* bins,
                          int n) {
  __shared__ int tally[10];
  int t = threadIdx.x;
  if (t < 10) tally[t] = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&tally[degrees[i] / 10], 1);
  if (t < 10) atomicAdd(&bins[t], tally[t]);
}
