__global__ void sum(const int* x, int* partial, int* total,
                    int n) {
  __shared__ int cell[64];
  int t = threadIdx.x;
  int i = blockIdx.x * 64 + t;
  cell[t] = i < n ? x[i] : 0;
  __syncthreads();
  for (int stride = 32; stride > 0; stride /= 2) {
    if (t < stride) cell[t] += cell[t + stride];
    __syncthreads();
  }
  if (t == 0) *total += cell[0];
}
