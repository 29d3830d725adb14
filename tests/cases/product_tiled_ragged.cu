// Tiles padded with zeros.
// launch: --grid 2,2 --block 4,4 --arg a=iota(30) --arg b=iota(42) --arg c=uninit(35) --arg m=5 --arg k=6 --arg n=7
// expect: {"errors": []}
__global__ void product(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float left[4][4], right[4][4];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 4 + y, column = blockIdx.x * 4 + x;
  float sum = 0;
  for (int start = 0; start < k; start += 4) {
    left[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
    right[y][x] = column < n && start + y < k ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (int j = 0; j < 4; ++j) sum += left[y][j] * right[j][x];
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}
