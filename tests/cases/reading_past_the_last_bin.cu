// A reading of 100 belongs in an eleventh bin.
// launch: --grid 1 --block 32 --arg x=[5,100,42] --arg n=3 --arg bins=zeros(10)
// twin: histogram_in_shared_bins
// expect: {"errors": ["out-of-bounds"], "says": ["own[10]"]}
__global__ void histogram(const int* x, int n, int* bins) {
  __shared__ int own[10];
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  if (t < 10) own[t] = 0;
  __syncthreads();
  if (i < n) atomicAdd(&own[x[i] / 10], 1);
  __syncthreads();
  if (t < 10) atomicAdd(&bins[t], own[t]);
}
