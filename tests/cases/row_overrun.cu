// An index past the end of a row stays inside the array.
// launch: --block 4 --arg out=uninit(4)
// twin: rows_as_one_array
// expect: {"errors": ["out-of-bounds"], "says": ["`tile[0][4]`", "only 4 elements"]}
__global__ void k(int* out) {
  __shared__ int tile[2][4];
  const int t = threadIdx.x;
  tile[0][t] = tile[1][t] = t;
  __syncthreads();
  out[t] = tile[0][t + 1];
}
