// A thread beyond either edge returns.
// launch: --grid 2,2 --block 2,2 --arg n=3 --arg c=uninit(9)
// expect: {"errors": [], "buffers": {"c": [0, 0, 0, 1, 2, 3, 2, 4, 6]}}
__global__ void table(int* c, int n) {
  const int column = blockIdx.x * 2 + threadIdx.x, row = blockIdx.y * 2 + threadIdx.y;
  if (row >= n || column >= n) return;
  c[row * n + column] = row * column + row;
}
