// A tiled transpose swaps the block offsets, and writes with the output's row length.
// launch: --grid 2,1 --block 2,2 --arg rows=2 --arg cols=4 --arg in=iota(8) --arg out=uninit(8) --expect out=[0,4,1,5,2,6,3,7]
// expect: {"errors": [], "buffers": {"out": [0, 4, 1, 5, 2, 6, 3, 7]}}
__global__ void flip(const int* in, int* out, int rows, int cols) {
  __shared__ int tile[2][3];
  int x = blockIdx.x * 2 + threadIdx.x, y = blockIdx.y * 2 + threadIdx.y;
  if (x < cols && y < rows) tile[threadIdx.y][threadIdx.x] = in[y * cols + x];
  __syncthreads();
  x = blockIdx.y * 2 + threadIdx.x, y = blockIdx.x * 2 + threadIdx.y;
  if (x < rows && y < cols) out[y * rows + x] = tile[threadIdx.x][threadIdx.y];
}
