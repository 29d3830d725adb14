// The grid is too small, and the output starts with values, so only the input shows it.
// launch: --grid 2 --block 4 --arg x=iota(10) --arg y=zeros(10) --arg n=10
// twin: saxpy_with_guard
// expect: {"errors": [], "others": ["unread-input"], "says": ["`x[8]` and `x[9]`", "2 blocks of 4 threads"]}
__global__ void k(const int* x, int* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 2 * x[i];
}
