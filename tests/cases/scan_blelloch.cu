// The sweep up makes a total that is then thrown away.
// launch: --grid 1 --block 4 --arg x=iota(8) --arg y=uninit(8)
// expect: {"errors": [], "buffers": {"y": [0, 0, 1, 3, 6, 10, 15, 21]}}
__global__ void scan(const int* x, int* y) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  cell[2 * t] = x[2 * t];
  cell[2 * t + 1] = x[2 * t + 1];
  for (int gap = 1; gap < 8; gap *= 2) {
    __syncthreads();
    const int i = (t + 1) * 2 * gap - 1;
    if (i < 8) cell[i] += cell[i - gap];
  }
  if (t == 0) cell[7] = 0;
  for (int gap = 4; gap > 0; gap /= 2) {
    __syncthreads();
    const int i = (t + 1) * 2 * gap - 1;
    if (i < 8) {
      const int left = cell[i - gap];
      cell[i - gap] = cell[i];
      cell[i] += left;
    }
  }
  __syncthreads();
  y[2 * t] = cell[2 * t];
  y[2 * t + 1] = cell[2 * t + 1];
}
