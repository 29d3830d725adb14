// A filter fills only the room that it needs.
// launch: --grid 1 --block 8 --arg x=[1,-2,3,-4,5,-6,-7,8] --arg y=uninit(8) --arg n=8 --arg count=zeros(1)
// expect: {"errors": [], "buffers": {"count": [4]}}
__global__ void positive(const int* x, int* y, int n, int* count) {
  if (threadIdx.x < n && x[threadIdx.x] > 0) y[atomicAdd(count, 1)] = x[threadIdx.x];
}
