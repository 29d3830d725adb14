// Threads past the data take the last element again.
// launch: --grid 1 --block 8 --arg x=ones(6) --arg n=6 --arg total=zeros(1)
// expect: {"errors": [], "others": ["double-counted"], "buffers": {"total": [8]}, "says": ["x[5]", "3 times"]}
__global__ void sum(const int* x, int n, int* total) {
  const int i = threadIdx.x;
  atomicAdd(total, x[min(i, n - 1)]);
}
