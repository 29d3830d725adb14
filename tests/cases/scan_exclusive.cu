// An exclusive scan never uses its last input.
// launch: --grid 1 --block 8 --arg x=iota(7) --arg y=uninit(7) --arg n=7
// expect: {"errors": []}
__global__ void scan(const int* x, int* y, int n) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  cell[t] = t < n ? x[t] : 0;
  for (int gap = 1; gap < 8; gap *= 2) {
    __syncthreads();
    const int left = t >= gap ? cell[t - gap] : 0;
    __syncthreads();
    cell[t] += left;
  }
  __syncthreads();
  if (t < n) y[t] = t == 0 ? 0 : cell[t - 1];
}
