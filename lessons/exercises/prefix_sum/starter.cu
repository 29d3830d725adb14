__global__ void scan(const int* x, int* y, int n) {
  __shared__ int cell[128];
  int t = threadIdx.x;
  cell[t] = x[t];
  __syncthreads();
  // Your code goes here.
  y[t] = cell[t];
}
