// It is cleared where it is declared.
// launch: --grid 1 --block 2 --arg x=iota(4) --arg y=uninit(2)
// expect: {"errors": [], "buffers": {"y": [2, 2]}}
__global__ void parity(const int* x, int* y) {
  int counts[2] = {};
  for (int k = 0; k < 4; ++k) ++counts[x[k] % 2];
  y[threadIdx.x] = counts[threadIdx.x];
}
