// Direct and mutual recursion, to a depth that differs by thread.
// launch: --grid 1 --block 1 --arg x=random(1,10) --arg y=zeros(3)
// launch: --grid 2 --block 7 --arg x=random(14,10) --arg y=zeros(42)
// launch: --grid 1 --block 32 --arg x=random(32,10) --arg y=zeros(96)
// launch: --grid 1 --block 65 --arg x=random(65,10) --arg y=zeros(195)

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__device__ bool is_odd(int n);
__device__ bool is_even(int n) { return n == 0 || is_odd(n - 1); }
__device__ bool is_odd(int n) { return n != 0 && is_even(n - 1); }

// Each call reads a local variable of its caller.
__device__ int nest(const int* outer, int depth) {
  int own = *outer * 2 + depth;
  return depth == 0 ? own : nest(&own, depth - 1) + own;
}

__global__ void recursion(const int* x, int* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[3 * i] = fibonacci(x[i] % 6);
  y[3 * i + 1] = is_even(x[i] % 7);
  y[3 * i + 2] = nest(x + i, i % 4);
}
