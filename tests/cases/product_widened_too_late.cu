// The product wraps before it becomes a long long.
// launch: --grid 1 --block 2 --arg x=fill(2,100000) --arg y=uninit(2)
// twin: product_widened_first
// expect: {"errors": [], "others": ["integer-overflow"], "says": ["100000 * 100000"]}
__global__ void square(const int* x, long long* y) {
  const int v = x[threadIdx.x];
  y[threadIdx.x] = v * v;
}
