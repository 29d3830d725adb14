__global__ void dot_product(const int* a, const int* b,
                            int* dot, int n) {
  __shared__ int share[32];
  int t = threadIdx.x;
  // Your code goes here.
}
