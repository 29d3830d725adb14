__global__ void count_high(const int* x, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned votes = __ballot_sync(~0u, i < n ? x[i] > 50 : false);
  if (votes != 0 && threadIdx.x % 32 == __ffs(votes) - 1) atomicAdd(count, __popc(votes));
}
