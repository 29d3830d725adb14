// Eight ints take 32 bytes.
// launch: --grid 1 --block 8 --shared 32 --arg y=uninit(8)
// expect: {"errors": []}
__global__ void reverse(int* y) {
  extern __shared__ int cell[];
  cell[threadIdx.x] = threadIdx.x;
  __syncthreads();
  y[threadIdx.x] = cell[7 - threadIdx.x];
}
