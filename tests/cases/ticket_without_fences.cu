// The last block may draw its ticket before it can see the others' sums.
// launch: --grid 3 --block 1 --arg x=iota(3,1) --arg partial=zeros(3) --arg tickets=zeros(1) --arg total=uninit(1)
// twin: ticket_with_both_fences
// expect: {"errors": ["race"], "says": ["__threadfence()"]}
__global__ void sum(const int* x, volatile int* partial, unsigned* tickets, int* total) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = x[blockIdx.x];
    is_last = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last && threadIdx.x == 0) {
    *total = partial[0] + partial[1] + partial[2];
    *tickets = 0;
  }
}
