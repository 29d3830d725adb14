// The grid misses the last row and column of a matrix product.
// launch: --grid 2,2 --block 2,2 --arg a=ones(25) --arg b=ones(25) --arg c=uninit(25) --arg n=5
// twin: product_grid_rounded_up
// expect: {"errors": [], "others": ["unwritten-output"], "says": ["9 of the 25"]}
__global__ void product(const float* a, const float* b, float* c, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}
