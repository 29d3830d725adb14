// Another thread can write between the test and the write.
// launch: --grid 1 --block 8 --arg x=iota(8,1) --arg best=zeros(1)
// twin: maximum_by_compare_and_swap
// expect: {"errors": ["race"], "says": ["atomicMax"]}
__global__ void largest(const float* x, float* best) {
  const float v = x[threadIdx.x];
  if (v > *best) *best = v;
}
