// They get zero.
// launch: --grid 1 --block 4 --arg x=[1,-2,3,-4] --arg y=uninit(4)
// expect: {"errors": [], "buffers": {"y": [1, 0, 3, 0]}}
__global__ void rectify(const int* x, int* y) {
  const int v = x[threadIdx.x];
  y[threadIdx.x] = v > 0 ? v : 0;
}
