__global__ void add_one(const int* x, int* y, int n) {
  // Your code goes here.
}
