// Each side of a branch has its own barrier.
// launch: --grid 1 --block 64 --arg y=uninit(64)
// twin: barrier_in_uniform_branch
// expect: {"errors": ["barrier-divergence"], "says": ["line 9", "line 12"]}
__global__ void sides(int* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 32) {
    y[i] = 1;
    __syncthreads();
  } else {
    y[i] = 2;
    __syncthreads();
  }
}
