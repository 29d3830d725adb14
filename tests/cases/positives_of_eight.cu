// What a filter turns away is not lost.
// launch: --grid 1 --block 8 --arg x=[1,-2,3,4,-5,6,-7,8] --arg total=uninit(1)
// expect: {"errors": [], "buffers": {"total": [22]}}
__global__ void sum(const int* x, int* total) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  int v = 0;
  if (x[t] > 0) v = x[t];
  cell[t] = v;
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) cell[t] += cell[t + stride];
  }
  if (t == 0) *total = cell[0];
}
