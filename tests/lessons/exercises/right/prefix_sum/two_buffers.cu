__global__ void scan(const int* x, int* y, int n) {
  __shared__ int cell[2][128];
  int t = threadIdx.x, now = 0;
  cell[0][t] = x[t];
  for (int d = 1; d < n; d *= 2, now ^= 1) {
    __syncthreads();
    cell[now ^ 1][t] = cell[now][t] + (t >= d ? cell[now][t - d] : 0);
  }
  y[t] = cell[now][t];
}
