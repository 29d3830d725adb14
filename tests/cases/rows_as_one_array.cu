// A pointer to a tile's first element may run on through all its rows.
// launch: --block 4 --arg out=uninit(4)
// expect: {"errors": [], "buffers": {"out": [1, 2, 3, 0]}}
__global__ void k(int* out) {
  __shared__ int tile[2][4];
  const int t = threadIdx.x;
  tile[0][t] = tile[1][t] = t;
  __syncthreads();
  out[t] = (&tile[0][0])[t + 1];
}
