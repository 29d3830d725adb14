// Halving 3 drops a cell.
// launch: --grid 1 --block 6 --arg x=iota(6) --arg total=uninit(1)
// twin: tree_of_eight
// expect: {"errors": [], "others": ["lost-input"], "buffers": {"total": [8]}, "says": ["x[2]", "x[5]", "stride 1", "power of two"]}
__global__ void fold(const int* x, int* total) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  cell[t] = x[t];
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) cell[t] += cell[t + stride];
  }
  if (t == 0) *total = cell[0];
}
