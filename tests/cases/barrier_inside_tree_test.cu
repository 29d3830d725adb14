// The barrier is inside the test that halves the threads.
// launch: --grid 1 --block 8 --arg x=iota(8) --arg total=uninit(1)
// expect: {"errors": ["barrier-divergence"]}
__global__ void fold(const int* x, int* total) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  cell[t] = x[t];
  __syncthreads();
  for (int stride = 4; stride > 0; stride /= 2) {
    if (t < stride) {
      cell[t] += cell[t + stride];
      __syncthreads();
    }
  }
  if (t == 0) *total = cell[0];
}
