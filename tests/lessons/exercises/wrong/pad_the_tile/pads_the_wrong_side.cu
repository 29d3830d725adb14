// Blocks are 32 threads wide and 8 high.
__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[33][32];
  int x = threadIdx.x;
  int left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int y = threadIdx.y; y < 32; y += 8)
    tile[y][x] = in[(top + y) * n + left + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    out[(left + y) * n + top + x] = tile[x][y];
}
