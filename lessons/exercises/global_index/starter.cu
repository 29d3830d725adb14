__global__ void twice(const int* x, int* y) {
  // Your code goes here.
}
