// A histogram without its second barrier.
// launch: --grid 2 --block 64 --arg x=between(100,0,99) --arg n=100 --arg bins=zeros(10)
// twin: histogram_in_shared_bins
// expect: {"errors": ["race"], "says": ["done with line 10 before any goes on to line 11"]}
__global__ void histogram(const int* x, int n, int* bins) {
  __shared__ int own[10];
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  if (t < 10) own[t] = 0;
  __syncthreads();
  if (i < n) atomicAdd(&own[x[i] / 10], 1);
  if (t < 10) atomicAdd(&bins[t], own[t]);
}
