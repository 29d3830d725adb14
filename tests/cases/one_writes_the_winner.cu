// Only one thread writes the cell.
// launch: --grid 1 --block 8 --arg x=iota(8) --arg winner=uninit(1)
// expect: {"errors": [], "buffers": {"winner": [7]}}
__global__ void pick(const int* x, int* winner) {
  __shared__ int best;
  if (x[threadIdx.x] > 6) best = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) *winner = best;
}
