// The running sum has no first value.
// launch: --grid 1 --block 2 --arg x=iota(8) --arg y=uninit(2)
// expect: {"errors": ["uninitialized-read"], "says": ["uses `sum`"]}
__global__ void rows(const float* x, float* y) {
  float sum;
  for (int k = 0; k < 4; ++k) sum += x[threadIdx.x * 4 + k];
  y[threadIdx.x] = sum;
}
