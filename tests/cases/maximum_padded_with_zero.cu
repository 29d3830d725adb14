// Idle threads bring 0 to a maximum of negative numbers.
// launch: --block 8 --arg n=6 --arg x=[-7,-3,-9,-4,-8,-5] --arg top=uninit(1)
// twin: maximum_padded_with_infinity
// expect: {"errors": [], "others": ["wrong-identity"], "buffers": {"top": [0]}, "says": ["is -3 (`x[1]`)", "-INFINITY"]}
__global__ void highest(const float* x, float* top, int n) {
  __shared__ float cell[8];
  const int t = threadIdx.x;
  cell[t] = t < n ? x[t] : 0.0f;
  for (int stride = 4; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) cell[t] = fmaxf(cell[t], cell[t + stride]);
  }
  if (t == 0) *top = cell[0];
}
