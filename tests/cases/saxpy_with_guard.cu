// A map in place.
// launch: --grid 2 --block 4 --arg x=iota(6) --arg y=ones(6) --arg n=6
// expect: {"errors": [], "buffers": {"y": [1, 3, 5, 7, 9, 11]}}
__global__ void saxpy(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += 2 * x[i];
}
