// A tile with a row for each y and a column for each x.
// launch: --block 4,2 --arg in=iota(8) --arg out=uninit(8)
// expect: {"errors": [], "buffers": {"out": [0, 0, 0, 0, 4, 4, 4, 4]}}
__global__ void k(const int* in, int* out) {
  __shared__ int tile[2][4];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[y * 4 + x];
  __syncthreads();
  out[y * 4 + x] = tile[y][0];
}
