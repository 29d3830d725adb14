__global__ void product(const float* a, const float* b, float* c, int n) {
  __shared__ float ta[8][9], tb[8][9];
  int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * 8 + x, row = blockIdx.y * 8 + y;
  float sum = 0;
  for (int first = n - 8; first >= 0; first -= 8) {
    __syncthreads();
    ta[y][x] = a[row * n + first + x];
    tb[y][x] = b[(first + y) * n + col];
    __syncthreads();
    for (int k = 7; k >= 0; --k) sum = fmaf(ta[y][k], tb[k][x], sum);
  }
  c[row * n + col] = sum;
}
