// A macro hides the return.
// launch: --block 8 --arg y=uninit(8) --arg n=6
// expect: {"errors": [], "others": ["early-exit"]}
#define FINISH_WITH(cell, value) \
  {                              \
    cell = value;                \
    return;                      \
  }
__global__ void fill(int* y, int n) {
  const int t = threadIdx.x;
  if (t >= n) FINISH_WITH(y[t], 0)
  y[t] = t;
  __syncthreads();
}
