__global__ void twice(int* x, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x;
  for (int i = first; i < n; i += stride) x[i] = 2 * x[i];
}
