// The stride falls by one where it should halve.
// launch: --grid 1 --block 8 --arg x=ones(8) --arg total=uninit(1)
// expect: {"errors": [], "others": ["double-counted"]}
__global__ void fold(const int* x, int* total) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  cell[t] = x[t];
  for (int stride = 4; stride > 0; --stride) {
    __syncthreads();
    if (t < stride) cell[t] += cell[t + stride];
  }
  if (t == 0) *total = cell[0];
}
