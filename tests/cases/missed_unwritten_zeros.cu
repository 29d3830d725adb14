// A known miss: the grid is too small, but the buffer starts with values, so its tail may be meant to keep them.
// launch: --grid 2 --block 4 --arg x=iota(10) --arg y=zeros(10) --arg n=10
// expect: {"errors": []}
__global__ void k(const int* x, int* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 2 * x[i];
}
