// Each round reads a cell that its neighbour writes in the same round.
__global__ void prefix(int* v) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  cell[t] = v[t];
  __syncthreads();
  for (int gap = 1; gap < 8; gap *= 2) {
    if (t >= gap) cell[t] += cell[t - gap];
    __syncthreads();
  }
  v[t] = cell[t];
}
