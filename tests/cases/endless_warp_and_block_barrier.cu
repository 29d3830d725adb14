// Half a warp waits for the warp, and half for the block.
// launch: --grid 1 --block 32 --arg y=zeros(32)
// expect: {"errors": ["deadlock"]}
__global__ void stuck(int* y) {
  if (threadIdx.x < 16) __syncwarp();
  __syncthreads();
  y[threadIdx.x] = 1;
}
