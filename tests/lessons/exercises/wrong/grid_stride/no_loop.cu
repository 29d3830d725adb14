__global__ void add_one(const int* x, int* y, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  int i = first;
  if (i < n) y[i] = x[i] + 1;
}
