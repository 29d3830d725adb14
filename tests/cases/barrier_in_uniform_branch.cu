// A whole block takes one side.
// launch: --grid 2 --block 32 --arg y=uninit(64)
// expect: {"errors": []}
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
