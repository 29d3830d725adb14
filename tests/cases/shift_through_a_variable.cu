// All read, then all write.
// launch: --grid 1 --block 8 --arg v=iota(9)
// expect: {"errors": [], "buffers": {"v": [1, 2, 3, 4, 5, 6, 7, 8, 8]}}
__global__ void shift(int* v) {
  const int next = v[threadIdx.x + 1];
  __syncwarp(0xff);
  v[threadIdx.x] = next;
}
