// A filter that nothing passes writes nothing.
// launch: --grid 1 --block 8 --arg x=fill(8,-1) --arg y=uninit(8) --arg n=8 --arg count=zeros(1)
// expect: {"errors": [], "buffers": {"count": [0]}}
__global__ void positive(const int* x, int* y, int n, int* count) {
  if (threadIdx.x < n && x[threadIdx.x] > 0) y[atomicAdd(count, 1)] = x[threadIdx.x];
}
