// Each thread adds the block's total.
// launch: --grid 1 --block 4 --arg x=ones(4) --arg total=zeros(1)
// twin: total_added_by_one_thread
// expect: {"errors": [], "others": ["double-counted"], "buffers": {"total": [16]}, "says": ["4 times", "cell[0]"]}
__global__ void fold(const int* x, int* total) {
  __shared__ int cell[4];
  const int t = threadIdx.x;
  cell[t] = x[t];
  __syncthreads();
  for (int stride = 2; stride > 0; stride /= 2) {
    if (t < stride) cell[t] += cell[t + stride];
    __syncthreads();
  }
  atomicAdd(total, cell[0]);
}
