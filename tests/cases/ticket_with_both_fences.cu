// A fence on each side of the ticket.
// launch: --grid 3 --block 1 --arg x=iota(3,1) --arg partial=zeros(3) --arg tickets=zeros(1) --arg total=uninit(1)
// expect: {"errors": [], "not": ["missing-fence"], "buffers": {"total": [6]}}
__global__ void sum(const int* x, volatile int* partial, unsigned* tickets, int* total) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = x[blockIdx.x];
    __threadfence();
    is_last = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (is_last && threadIdx.x == 0) {
    *total = partial[0] + partial[1] + partial[2];
    *tickets = 0;
  }
}
