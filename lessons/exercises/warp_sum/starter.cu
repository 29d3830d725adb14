__global__ void block_sums(const int* x, int* sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = i < n ? x[i] : 0;
  // Your code goes here.
  if (threadIdx.x == 0) sums[blockIdx.x] = v;
}
