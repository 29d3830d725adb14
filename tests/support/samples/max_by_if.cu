// A maximum in which the smaller value is never stored.
__global__ void max_by_if(const int* x, int* largest) {
  extern __shared__ int cell[];
  const int t = threadIdx.x;
  cell[t] = x[t];
  __syncthreads();
  for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
    if (t < gap && cell[t + gap] > cell[t]) cell[t] = cell[t + gap];
    __syncthreads();
  }
  if (t == 0) *largest = cell[0];
}
