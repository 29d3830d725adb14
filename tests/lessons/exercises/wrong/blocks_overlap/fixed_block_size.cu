__global__ void negate(const int* x, int* y) {
  int i = blockIdx.x * 5 + threadIdx.x;
  y[i] = -x[i];
}
