// A tiled transpose writes with the input's block offsets and row length. Only its result tells.
// launch: --grid 2,1 --block 2,2 --arg rows=2 --arg cols=4 --arg in=iota(8) --arg out=uninit(8) --expect out=[0,4,1,5,2,6,3,7]
// twin: transpose_swaps_offsets
// expect: {"errors": ["wrong-result"], "says": ["`out[2]` (row 0, column 2) should be 1, but it is 2.", "in the wrong places"]}
__global__ void flip(const int* in, int* out, int rows, int cols) {
  __shared__ int tile[2][3];
  int x = blockIdx.x * 2 + threadIdx.x, y = blockIdx.y * 2 + threadIdx.y;
  if (x < cols && y < rows) tile[threadIdx.y][threadIdx.x] = in[y * cols + x];
  __syncthreads();
  if (x < cols && y < rows) out[y * cols + x] = tile[threadIdx.x][threadIdx.y];
}
