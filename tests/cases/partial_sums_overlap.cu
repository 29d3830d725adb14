// Two blocks take the same elements, and a later launch adds both.
// expect: {"errors": [], "others": ["double-counted"], "buffers": {"total": [12]}, "says": ["`x[4]` to `x[7]`"]}
__global__ void chunks(const int* x, int* partial) {
  int own = 0;
  for (int i = blockIdx.x * 4; i < 8; ++i) own += x[i];
  partial[blockIdx.x] = own;
}
__global__ void sum(const int* partial, int* total) { atomicAdd(total, partial[threadIdx.x]); }
