// A float maximum built from a compare-and-swap loop.
// launch: --grid 1 --block 1 --arg x=random(1,4) --arg largest=zeros(1)
// launch: --grid 2 --block 7 --arg x=random(14,4) --arg largest=zeros(1)
// launch: --grid 1 --block 32 --arg x=random(32,4) --arg largest=zeros(1)
// launch: --grid 1 --block 65 --arg x=random(65,4) --arg largest=zeros(1)
// order-dependent

__global__ void compare_and_swap_loop(const float* x, float* largest) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float value = x[i] + i / 128.0f;
  int* cell = reinterpret_cast<int*>(largest);
  int seen = atomicAdd(cell, 0);
  while (__int_as_float(seen) < value) {
    const int expected = seen;
    seen = atomicCAS(cell, expected, __float_as_int(value));
    if (seen == expected) break;
  }
}
