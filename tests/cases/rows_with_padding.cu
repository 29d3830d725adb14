// The rows are shorter than their pitch.
// launch: --grid 1 --block 4,3 --arg x=iota(12) --arg y=uninit(12) --arg width=3 --arg pitch=4
// expect: {"errors": []}
__global__ void copy(const int* x, int* y, int width, int pitch) {
  const int i = threadIdx.y * pitch + threadIdx.x;
  if (threadIdx.x < width) y[i] = x[i];
}
