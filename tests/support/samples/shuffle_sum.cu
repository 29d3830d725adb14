// One warp, in doubles, which shuffle as two halves. Blocks join by an atomic.
__global__ void shuffle_sum(const double* x, double* total) {
  double v = x[blockIdx.x * 32 + threadIdx.x];
  for (int offset = 16; offset > 0; offset /= 2) v += __shfl_down_sync(0xffffffffu, v, offset);
  if (threadIdx.x == 0) atomicAdd(total, v);
}
