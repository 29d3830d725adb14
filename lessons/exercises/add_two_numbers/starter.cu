__global__ void add(const int* a, const int* b, int* sum) {
  // Your code goes here.
}
