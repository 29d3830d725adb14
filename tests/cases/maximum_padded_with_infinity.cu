// The padding never wins.
// launch: --block 8 --arg n=6 --arg x=[-7,-3,-9,-4,-8,-5] --arg top=uninit(1)
// expect: {"errors": [], "buffers": {"top": [-3]}}
__global__ void highest(const float* x, float* top, int n) {
  __shared__ float cell[8];
  const int t = threadIdx.x;
  cell[t] = t < n ? x[t] : -INFINITY;
  for (int stride = 4; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) cell[t] = fmaxf(cell[t], cell[t + stride]);
  }
  if (t == 0) *top = cell[0];
}
