// The tree gathers in its last cell.
// launch: --grid 1 --block 8 --arg x=random(8) --arg best=uninit(1)
// expect: {"errors": []}
__global__ void largest(const int* x, int* best) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  cell[t] = x[t];
  for (int gap = 1; gap < 8; gap *= 2) {
    __syncthreads();
    const int i = (t + 1) * 2 * gap - 1;
    if (i < 8 && cell[i - gap] > cell[i]) cell[i] = cell[i - gap];
  }
  if (t == 0) *best = cell[7];
}
