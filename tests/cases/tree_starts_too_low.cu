// The first stride is a quarter of the block.
// launch: --grid 1 --block 8 --arg x=iota(8) --arg total=uninit(1)
// twin: tree_of_eight
// expect: {"errors": [], "others": ["lost-input"], "buffers": {"total": [6]}, "says": ["`x[4]` to `x[7]`", "first stride"]}
__global__ void fold(const int* x, int* total) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  cell[t] = x[t];
  for (int stride = blockDim.x / 4; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) cell[t] += cell[t + stride];
  }
  if (t == 0) *total = cell[0];
}
