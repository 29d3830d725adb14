// Only those that set v use it.
// launch: --grid 1 --block 4 --arg x=iota(3) --arg n=3 --arg y=uninit(3)
// expect: {"errors": [], "buffers": {"y": [0, 1, 2]}}
__global__ void copy(const int* x, int n, int* y) {
  int v;
  if (threadIdx.x < n) v = x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < n) y[threadIdx.x] = v;
}
