// A 2x4 tile is declared 4x2, so a column index runs into the next row, where other threads write.
// launch: --block 4,2 --arg in=iota(8) --arg out=uninit(8)
// twin: tile_declared_upright
// expect: {"errors": ["out-of-bounds"], "says": ["`tile[...][2]`", "This also explains the race"]}
__global__ void k(const int* in, int* out) {
  __shared__ int tile[4][2];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[y * 4 + x];
  __syncthreads();
  out[y * 4 + x] = tile[y][0];
}
