// A constant index passes the last member of a local struct, and leads into the next variable.
// launch: --block 1 --arg x=[0] --arg out=uninit(1)
// twin: local_end_pointer
// expect: {"errors": ["out-of-bounds"], "buffers": {"out": [4]}}
struct Pair {
  int sides[2];
};
__global__ void k(const int* x, int* out) {
  Pair first{{1, 2}};
  int second[2] = {3, 4};
  first.sides[2] = 9;
  *out = first.sides[*x] + second[*x];
}
