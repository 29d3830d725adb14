// The total is zero before the launch.
// launch: --grid 2 --block 4 --arg x=iota(8) --arg total=zeros(1)
// expect: {"errors": [], "buffers": {"total": [28]}}
__global__ void sum(const int* x, int* total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(total, x[i]);
}
