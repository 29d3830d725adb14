// The tree holds indexes, and compares what they point at.
// launch: --grid 1 --block 8 --arg x=[3,1,9,3,4,5,0,2] --arg at=uninit(1)
// expect: {"errors": [], "buffers": {"at": [2]}}
__global__ void argmax(const float* x, int* at) {
  __shared__ int index[8];
  const int t = threadIdx.x;
  index[t] = t;
  for (int stride = 4; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride && x[index[t + stride]] > x[index[t]]) index[t] = index[t + stride];
  }
  if (t == 0) *at = index[0];
}
