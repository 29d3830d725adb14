// A maximum by a branch on what a shuffle brings.
__global__ void shuffle_max(const int* x, int* largest) {
  int v = x[threadIdx.x];
  for (int offset = 4; offset > 0; offset /= 2) {
    const int other = __shfl_down_sync(0xffu, v, offset, 8);
    if (other > v) v = other;
  }
  if (threadIdx.x == 0) *largest = v;
}
