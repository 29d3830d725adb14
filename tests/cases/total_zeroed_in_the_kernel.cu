// A plain write against the atomics of other blocks.
// launch: --grid 2 --block 4 --arg x=iota(8) --arg total=zeros(1)
// twin: total_zeroed_by_the_host
// expect: {"errors": ["race"], "says": ["before the launch"]}
__global__ void sum(const int* x, int* total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0) *total = 0;
  __syncthreads();
  atomicAdd(total, x[i]);
}
