// No barrier between the rounds of a tree.
// launch: --grid 1 --block 128 --arg x=ones(128) --arg total=uninit(1)
// expect: {"errors": ["race"], "says": ["between the iterations"]}
__global__ void fold(const int* x, int* total) {
  __shared__ int cell[128];
  const int t = threadIdx.x;
  cell[t] = x[t];
  __syncthreads();
  for (int stride = 64; stride > 0; stride /= 2)
    if (t < stride) cell[t] += cell[t + stride];
  if (t == 0) *total = cell[0];
}
