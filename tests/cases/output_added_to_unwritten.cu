// += on new global memory.
// launch: --grid 1 --block 4 --arg x=iota(4) --arg y=uninit(4)
// expect: {"errors": ["uninitialized-read"], "says": ["y[0]"]}
__global__ void accumulate(const float* x, float* y) { y[threadIdx.x] += x[threadIdx.x]; }
