__global__ void product(const float* a, const float* b,
                        float* c, int n) {
  int x = threadIdx.x, y = threadIdx.y;
  int col = blockIdx.x * 8 + x, row = blockIdx.y * 8 + y;
  __shared__ float ta[8][8], tb[8][8];
  float sum = 0;
  for (int k0 = 0; k0 < n; k0 += 8) {
    ta[y][x] = a[row * n + k0 + x];
    tb[y][x] = b[(k0 + y) * n + col];
    __syncthreads();
    for (int k = 0; k < 8; ++k) sum += ta[y][k] * tb[k][x];
  }
  c[row * n + col] = sum;
}
