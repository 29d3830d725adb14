// An index past a local array is no fault in an address, in sizeof or in code that never runs.
// launch: --block 1 --arg x=[0] --arg out=uninit(1)
// expect: {"errors": [], "buffers": {"out": [18]}}
template <int N>
__device__ int sum_of_firsts(int at) {
  int first[2] = {1, 2}, second[2] = {3, 4};
  for (int* p = first; p != &first[2]; ++p) second[0] += *p;
  for (int* p = first; p != first + 2; ++p) second[0] += *p;
  if (N < 2) first[N] = 9; else second[0] += sizeof first[2];
  if (at > 0) first[2] = 9; else second[0] += 4;
  return first[at] + second[at];
}
__global__ void k(const int* x, int* out) { *out = sum_of_firsts<2>(*x); }
