// Each element has one thread.
// launch: --grid 2 --block 4 --arg x=ones(16) --arg n=16 --arg total=zeros(1)
// expect: {"errors": [], "buffers": {"total": [16]}}
__global__ void add(const int* x, int n, int* total) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += x[i];
  atomicAdd(total, sum);
}
