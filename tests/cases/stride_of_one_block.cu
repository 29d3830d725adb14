// Each block strides over the next one's elements too.
// launch: --grid 2 --block 4 --arg x=ones(16) --arg n=16 --arg total=zeros(1)
// twin: stride_of_the_grid
// expect: {"errors": [], "others": ["double-counted"], "buffers": {"total": [28]}, "says": ["`x[4]` to `x[15]`", "whole grid"]}
__global__ void add(const int* x, int n, int* total) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x) sum += x[i];
  atomicAdd(total, sum);
}
