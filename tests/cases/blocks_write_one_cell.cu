// Write-after-write between blocks: the index leaves out the block.
// launch: --grid 2 --block 4 --arg x=iota(8) --arg y=zeros(8)
// twin: blocks_write_their_own_cells
// expect: {"errors": ["race"], "says": ["of block 1", "y[0]"]}
__global__ void twice(const int* x, int* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[threadIdx.x] = 2 * x[i];
}
