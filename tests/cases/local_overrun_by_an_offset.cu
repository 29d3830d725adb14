// A constant that is added to a local array leads into the next one.
// launch: --block 1 --arg x=[0] --arg out=uninit(1)
// twin: local_end_pointer
// expect: {"errors": ["out-of-bounds"], "says": ["first[2]"], "buffers": {"out": [4]}}
__global__ void k(const int* x, int* out) {
  int first[2] = {1, 2}, second[2] = {3, 4};
  *(first + 2) = 9;
  *out = first[*x] + second[*x];
}
