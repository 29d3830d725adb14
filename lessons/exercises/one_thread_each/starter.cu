__global__ void square(const int* x, int* y, int n) {
  // Your code goes here.
}
