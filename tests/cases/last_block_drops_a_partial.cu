// Tickets and retries do not hide a loss.
// launch: --grid 3 --block 1 --arg x=iota(3,1) --arg partial=uninit(3) --arg tickets=zeros(1) --arg total=uninit(1)
// expect: {"errors": [], "others": ["lost-input"], "says": ["x[2]"]}
__global__ void sum(const int* x, int* partial, unsigned* tickets, int* total) {
  partial[blockIdx.x] = x[blockIdx.x];
  __threadfence();
  const bool is_last = atomicAdd(tickets, 1) == gridDim.x - 1;
  __threadfence();
  if (is_last) *total = partial[0] + partial[1];
}
