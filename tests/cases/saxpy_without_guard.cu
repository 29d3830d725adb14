// The last block runs past the end of both arrays.
// launch: --grid 2 --block 4 --arg x=iota(6) --arg y=ones(6) --arg n=6
// twin: saxpy_with_guard
// expect: {"errors": ["out-of-bounds"], "says": ["Thread 2 of block 1", "x[6]"]}
__global__ void saxpy(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] += 2 * x[i];
}
