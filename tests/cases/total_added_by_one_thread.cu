// Thread 0 adds it, once.
// launch: --grid 1 --block 4 --arg x=ones(4) --arg total=zeros(1)
// expect: {"errors": [], "buffers": {"total": [4]}, "not": ["atomic-contention"]}
__global__ void fold(const int* x, int* total) {
  __shared__ int cell[4];
  const int t = threadIdx.x;
  cell[t] = x[t];
  __syncthreads();
  for (int stride = 2; stride > 0; stride /= 2) {
    if (t < stride) cell[t] += cell[t + stride];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, cell[0]);
}
