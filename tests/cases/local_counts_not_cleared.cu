// A thread's own array does not start at zero.
// launch: --grid 1 --block 2 --arg x=iota(4) --arg y=uninit(2)
// twin: local_counts_cleared
// expect: {"errors": ["uninitialized-read"], "says": ["counts[0]"]}
__global__ void parity(const int* x, int* y) {
  int counts[2];
  for (int k = 0; k < 4; ++k) ++counts[x[k] % 2];
  y[threadIdx.x] = counts[threadIdx.x];
}
