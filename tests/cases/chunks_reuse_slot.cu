// Each launch sums a chunk into the same cell, which a host would read in between.
// expect: {"errors": []}
__global__ void sum(const int* x, int first, int* total) {
  *total = x[first] + x[first + 1] + x[first + 2] + x[first + 3];
}
