// The tree drops two elements of a sum that every thread uses.
// launch: --block 6 --arg x=ones(6) --arg share=uninit(6)
// expect: {"errors": [], "others": ["lost-input"], "says": ["The sum that line 13 uses", "`x[2]` and `x[5]`"]}
__global__ void k(const float* x, float* share) {
  __shared__ float cell[6];
  const int t = threadIdx.x;
  cell[t] = x[t];
  __syncthreads();
  for (int gap = 3; gap > 0; gap /= 2) {
    if (t < gap) cell[t] += cell[t + gap];
    __syncthreads();
  }
  share[t] = x[t] / cell[0];
}
