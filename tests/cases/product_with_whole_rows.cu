// Each matrix is stepped through by its own row length.
// launch: --block 4,2 --arg m=2 --arg k=3 --arg n=4 --arg a=iota(6) --arg b=iota(12) --arg c=uninit(8)
// expect: {"errors": [], "buffers": {"c": [20, 23, 26, 29, 56, 68, 80, 92]}}
__global__ void product(const float* a, const float* b, float* c, int m, int k, int n) {
  const int column = threadIdx.x, row = threadIdx.y;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (int j = 0; j < k; ++j) sum += a[row * k + j] * b[j * n + column];
  c[row * n + column] = sum;
}
