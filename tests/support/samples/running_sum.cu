// A scan, done right.
__global__ void running_sum(int* v) {
  extern __shared__ int cell[];
  const int t = threadIdx.x;
  cell[t] = v[t];
  for (int gap = 1; gap < blockDim.x; gap *= 2) {
    __syncthreads();
    const int left = t >= gap ? cell[t - gap] : 0;
    __syncthreads();
    if (t >= gap) cell[t] += left;
  }
  v[t] = cell[t];
}
