// && does not read its right side after a zero.
// launch: --grid 1 --block 8 --arg x=[1,1,0,1,1,1,1,1] --arg all=uninit(1)
// expect: {"errors": [], "buffers": {"all": [0]}}
__global__ void every(const int* x, int* all) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  cell[t] = x[t];
  for (int stride = 4; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) cell[t] = cell[t] && cell[t + stride];
  }
  if (t == 0) *all = cell[0];
}
