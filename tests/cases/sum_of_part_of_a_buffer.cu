// The buffer is longer than n.
// launch: --grid 2 --block 4 --arg x=ones(10) --arg n=7 --arg total=zeros(1)
// expect: {"errors": [], "buffers": {"total": [7]}}
__global__ void sum(const int* x, int n, int* total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, x[i]);
}
