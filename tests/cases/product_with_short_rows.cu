// A 2x3 by 3x4 product steps through b by the number of rows in a.
// launch: --block 4,2 --arg m=2 --arg k=3 --arg n=4 --arg a=iota(6) --arg b=iota(12) --arg c=uninit(8)
// twin: product_with_whole_rows
// expect: {"errors": [], "others": ["unread-input"], "says": ["`b[8]` to `b[11]`", "3 rows of 4 elements that start only 2 apart"]}
__global__ void product(const float* a, const float* b, float* c, int m, int k, int n) {
  const int column = threadIdx.x, row = threadIdx.y;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (int j = 0; j < k; ++j) sum += a[row * k + j] * b[j * m + column];
  c[row * n + column] = sum;
}
