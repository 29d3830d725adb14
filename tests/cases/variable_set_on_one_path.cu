// Threads past the data never set v.
// launch: --grid 1 --block 4 --arg x=iota(3) --arg n=3 --arg y=uninit(4)
// twin: variable_used_on_the_same_path
// expect: {"errors": ["uninitialized-read"], "says": ["Thread 3 uses `v`"]}
__global__ void copy(const int* x, int n, int* y) {
  int v;
  if (threadIdx.x < n) v = x[threadIdx.x];
  __syncthreads();
  y[threadIdx.x] = v;
}
