// An atomic builds on a cell that nothing wrote.
// launch: --grid 2 --block 4 --arg x=iota(8) --arg total=uninit(1)
// twin: total_zeroed_by_the_host
// expect: {"errors": ["uninitialized-read"], "says": ["Clear `total` before the launch"]}
__global__ void sum(const int* x, int* total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(total, x[i]);
}
