// A block's sum is made, and then rightly left out by a flag that was read before.
// launch: --grid 2 --block 4 --arg x=iota(8) --arg wanted=[1,0] --arg total=zeros(1)
// expect: {"errors": [], "buffers": {"total": [6]}}
__global__ void sum(const int* x, const int* wanted, int* total) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  const bool is_wanted = wanted[blockIdx.x] != 0;
  cell[t] = x[blockIdx.x * blockDim.x + t];
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) cell[t] += cell[t + stride];
  }
  if (t == 0 && is_wanted) atomicAdd(total, cell[0]);
}
