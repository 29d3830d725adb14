// With && in place of ||, threads beyond one edge go on. Their race is a consequence.
// launch: --grid 2,2 --block 2,2 --arg n=3 --arg c=uninit(9)
// twin: guard_stops_both_edges
// expect: {"errors": ["out-of-bounds"], "says": ["4 x 4 threads for the 3 x 3", "explains the race"]}
__global__ void table(int* c, int n) {
  const int column = blockIdx.x * 2 + threadIdx.x, row = blockIdx.y * 2 + threadIdx.y;
  if (row >= n && column >= n) return;
  c[row * n + column] = row * column + row;
}
