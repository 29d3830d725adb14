// Counts readings of 0 to 100 degrees; 100 joins the top bin.
__device__ void count(int* tally, int reading) {
  atomicAdd(&tally[min(reading / 10, 9)], 1);
}

__global__ void wide_histogram(const int* degrees, int n,
                               int* bins) {
  __shared__ int tally[10];
  const int t = threadIdx.x;
  if (t < 10) tally[t] = 0;
  __syncthreads();

  const int first = blockIdx.x * blockDim.x + t;
  for (int i = first; i < n / 4; i += gridDim.x * blockDim.x) {
    const int4 four = ((const int4*)degrees)[i];
    count(tally, four.x);
    count(tally, four.y);
    count(tally, four.z);
    count(tally, four.w);
  }
  if (first < n % 4) count(tally, degrees[n - 1 - first]);
  __syncthreads();

  if (t < 10) atomicAdd(&bins[t], tally[t]);
}
