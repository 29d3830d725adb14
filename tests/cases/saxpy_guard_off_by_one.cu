// The guard lets index n through.
// launch: --grid 2 --block 4 --arg x=iota(6) --arg y=ones(6) --arg n=6
// twin: saxpy_with_guard
// expect: {"errors": ["out-of-bounds"], "says": ["x[6]"]}
__global__ void saxpy(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) y[i] += 2 * x[i];
}
