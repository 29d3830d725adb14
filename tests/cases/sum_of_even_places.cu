// Elements that a test of the index skips are not lost.
// launch: --grid 1 --block 4 --arg x=ones(16) --arg n=16 --arg total=zeros(1)
// expect: {"errors": [], "buffers": {"total": [8]}}
__global__ void add(const int* x, int n, int* total) {
  int sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    const int v = x[i];
    if (i % 2 == 0) sum += v;
  }
  atomicAdd(total, sum);
}
