// The index counts the blocks before it.
// launch: --grid 2 --block 4 --arg x=iota(8) --arg y=zeros(8)
// expect: {"errors": [], "buffers": {"y": [0, 2, 4, 6, 8, 10, 12, 14]}}
__global__ void twice(const int* x, int* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = 2 * x[i];
}
