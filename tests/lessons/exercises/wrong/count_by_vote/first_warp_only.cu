__global__ void count_high(const int* x, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool is_high = i < n && x[i] > 50;
  unsigned votes = __ballot_sync(0xffffffff, is_high);
  if (threadIdx.x == 0) atomicAdd(count, __popc(votes));
}
