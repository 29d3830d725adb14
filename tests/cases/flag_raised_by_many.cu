// Several threads store the same value.
// launch: --grid 1 --block 8 --arg x=iota(8) --arg found=zeros(1)
// twin: flag_raised_atomically
// expect: {"errors": [], "others": ["same-value-race"], "buffers": {"found": [1]}}
__global__ void any_large(const int* x, int* found) {
  if (x[threadIdx.x] > 4) *found = 1;
}
