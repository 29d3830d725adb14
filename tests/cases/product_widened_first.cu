// One factor is widened first.
// launch: --grid 1 --block 2 --arg x=fill(2,100000) --arg y=uninit(2)
// expect: {"errors": [], "buffers": {"y": [10000000000, 10000000000]}}
__global__ void square(const int* x, long long* y) {
  const int v = x[threadIdx.x];
  y[threadIdx.x] = static_cast<long long>(v) * v;
}
