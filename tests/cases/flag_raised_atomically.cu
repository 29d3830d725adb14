// An atomic raises the flag.
// launch: --grid 1 --block 8 --arg x=iota(8) --arg found=zeros(1)
// expect: {"errors": [], "buffers": {"found": [1]}}
__global__ void any_large(const int* x, int* found) {
  if (x[threadIdx.x] > 4) atomicExch(found, 1);
}
