__global__ void histogram(const int* degrees, int* bins, int n) {
  __shared__ int tally[10];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  if (t < 10) tally[t] = 0;
  __syncthreads();
  if (i < n) atomicAdd(&tally[degrees[i] / 10], 1);
  __syncthreads();
  if (t < 10 && tally[t] > 0) atomicAdd(&bins[t], tally[t]);
}
