// The whole tile is loaded, and one formula picks from it.
// launch: --grid 1 --block 9 --arg x=iota(9) --arg trace=uninit(1)
// expect: {"errors": [], "buffers": {"trace": [12]}}
__global__ void diagonal(const int* x, int* trace) {
  __shared__ int tile[9];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) *trace = tile[0] + tile[4] + tile[8];
}
