// Write-after-read: the next tile is loaded while others still read this one.
// launch: --grid 1 --block 4,4 --arg a=iota(32) --arg b=ones(32) --arg c=uninit(16) --arg k=8
// twin: tile_reloaded_after_barrier
// expect: {"errors": ["race"], "causes": 2, "says": ["write-after-read", "before the next iteration"]}
__global__ void product(const float* a, const float* b, float* c, int k) {
  __shared__ float left[4][4], right[4][4];
  const int row = threadIdx.y, column = threadIdx.x;
  float sum = 0;
  for (int start = 0; start < k; start += 4) {
    left[row][column] = a[row * k + start + column];
    right[row][column] = b[(start + row) * 4 + column];
    __syncthreads();
    for (int j = 0; j < 4; ++j) sum += left[row][j] * right[j][column];
  }
  c[row * 4 + column] = sum;
}
