__global__ void column_sums(const int* table, int* sums,
                            int width, int height) {
  // Your code goes here.
}
