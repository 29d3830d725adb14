// The comparison is of a function of the cells.
// launch: --grid 1 --block 8 --arg x=[3,-1,-9,3,4,5,0,2] --arg best=uninit(1)
// expect: {"errors": [], "buffers": {"best": [-9]}}
__global__ void largest(const float* x, float* best) {
  __shared__ float cell[8];
  const int t = threadIdx.x;
  cell[t] = x[t];
  for (int stride = 4; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride && fabsf(cell[t + stride]) > fabsf(cell[t])) cell[t] = cell[t + stride];
  }
  if (t == 0) *best = cell[0];
}
