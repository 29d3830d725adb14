// Every thread reaches it.
// launch: --grid 1 --block 8 --arg x=iota(6) --arg y=uninit(6) --arg n=6
// expect: {"errors": [], "buffers": {"y": [5, 4, 3, 2, 1, 0]}}
__global__ void reverse(const int* x, int* y, int n) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  if (t < n) cell[t] = x[t];
  __syncthreads();
  if (t < n) y[t] = cell[n - 1 - t];
}
