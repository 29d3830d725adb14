// Shared bins do not start at zero.
// launch: --grid 2 --block 64 --arg x=between(100,0,99) --arg n=100 --arg bins=zeros(10)
// twin: histogram_in_shared_bins
// expect: {"errors": ["uninitialized-read"], "says": ["Shared memory does not start at zero"]}
__global__ void histogram(const int* x, int n, int* bins) {
  __shared__ int own[10];
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  __syncthreads();
  if (i < n) atomicAdd(&own[x[i] / 10], 1);
  __syncthreads();
  if (t < 10) atomicAdd(&bins[t], own[t]);
}
