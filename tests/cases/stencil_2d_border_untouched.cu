// Five points; neither the corners of the input nor the border of the output is touched.
// launch: --grid 2,2 --block 4,4 --arg u=iota(35) --arg v=uninit(35) --arg w=7 --arg h=5
// expect: {"errors": []}
__global__ void heat(const float* u, float* v, int w, int h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) return;
  const int i = y * w + x;
  v[i] = 0.25f * (u[i - 1] + u[i + 1] + u[i - w] + u[i + w]);
}
