// A known miss: a constant index past one local array is compiled as an access to the next.
// launch: --block 1 --arg x=[0] --arg out=uninit(1)
// expect: {"errors": []}
__global__ void k(const int* x, int* out) {
  int first[2] = {1, 2}, second[2] = {3, 4};
  first[2] = 9;
  *out = first[*x] + second[*x];
}
