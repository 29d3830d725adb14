// They are given zero.
// launch: --grid 1 --block 8 --arg x=iota(6) --arg n=6 --arg total=uninit(1)
// expect: {"errors": [], "buffers": {"total": [15]}}
__global__ void fold(const int* x, int n, int* total) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  cell[t] = t < n ? x[t] : 0;
  for (int stride = 4; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) cell[t] += cell[t + stride];
  }
  if (t == 0) *total = cell[0];
}
