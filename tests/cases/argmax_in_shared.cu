// Only the index is written out.
// launch: --grid 1 --block 8 --arg x=[3,1,9,3,4,5,0,2] --arg at=uninit(1)
// expect: {"errors": [], "buffers": {"at": [2]}}
__global__ void argmax(const float* x, int* at) {
  __shared__ float value[8];
  __shared__ int index[8];
  const int t = threadIdx.x;
  value[t] = x[t];
  index[t] = t;
  for (int stride = 4; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride && value[t + stride] > value[t]) {
      value[t] = value[t + stride];
      index[t] = index[t + stride];
    }
  }
  if (t == 0) *at = index[0];
}
