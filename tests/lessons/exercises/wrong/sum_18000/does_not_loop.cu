// Every thread gives a value, and gets the block's total.
__device__ double block_sum(double mine) {
  __shared__ double cell[128];
  int t = threadIdx.x;
  cell[t] = mine;
  __syncthreads();
  for (int stride = 64; stride > 0; stride /= 2) {
    if (t < stride) cell[t] += cell[t + stride];
    __syncthreads();
  }
  return cell[0];
}
__global__ void first_pass(const double* x, double* partial,
                           int n) {
  int i = blockIdx.x * 128 + threadIdx.x;
  double sum = block_sum(i < n ? x[i] : 0);
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}
__global__ void second_pass(const double* partial,
                            double* total, int count) {
  double sum = 0;
  int i = threadIdx.x;
  if (i < count)
    sum += partial[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) *total = sum;
}
