__global__ void fold(const int* x, int* sums) {
  __shared__ int cell[4];
  int t = threadIdx.x;
  cell[t] = x[(blockIdx.x * 4) + t];
  __syncthreads();
  for (int stride = 2; stride > 0; stride /= 2) {
    if (t < stride) cell[t] += cell[t + stride];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = cell[0];
}
