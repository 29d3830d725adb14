// A filter comes before a tree that drops cells.
// launch: --grid 1 --block 6 --arg x=[1,-2,3,4,-5,6] --arg total=uninit(1)
// twin: positives_of_eight
// expect: {"errors": [], "others": ["lost-input"], "says": ["`x[2]` and `x[5]`"]}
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
