// Elements whose flag is clear are read and rightly left out.
// launch: --grid 1 --block 8 --arg x=iota(8) --arg flag=[1,0,1,1,0,0,1,0] --arg total=zeros(1)
// expect: {"errors": []}
__global__ void sum(const int* x, const int* flag, int* total) {
  const int v = x[threadIdx.x];
  if (flag[threadIdx.x]) atomicAdd(total, v);
}
