// Partners in one warp need only __syncwarp().
// launch: --grid 1 --block 64 --arg y=uninit(64)
// expect: {"errors": []}
__global__ void swap(int* y) {
  __shared__ int cell[64];
  cell[threadIdx.x] = threadIdx.x;
  __syncwarp();
  y[threadIdx.x] = cell[threadIdx.x ^ 16];
}
