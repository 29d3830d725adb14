// Picking with a branch does not excuse an unread tail.
// launch: --grid 2 --block 2 --arg x=iota(10,10,-1) --arg n=10 --arg least=fill(1,99)
// expect: {"errors": [], "others": ["lost-input"], "buffers": {"least": [3]}, "says": ["`x[8]` and `x[9]`"]}
__global__ void smallest(const int* x, int n, int* least) {
  const int first = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  int own = 99;
  for (int i = first; i < first + 2 && i < n; ++i)
    if (x[i] < own) own = x[i];
  atomicMin(least, own);
}
