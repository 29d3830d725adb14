// The same, written with fmaxf.
// launch: --grid 1 --block 6 --arg x=[9,1,2,3,4,5] --arg best=uninit(1)
// twin: maximum_of_eight_with_if
// expect: {"errors": [], "others": ["lost-input"], "says": ["x[2]", "x[5]"]}
__global__ void largest(const float* x, float* best) {
  __shared__ float cell[8];
  const int t = threadIdx.x;
  cell[t] = x[t];
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) cell[t] = fmaxf(cell[t], cell[t + stride]);
  }
  if (t == 0) *best = cell[0];
}
