// Asserts that hold, and a trap that is never reached.
// launch: --grid 1 --block 1 --arg x=random(1,23) --arg y=zeros(1) --arg n=1
// launch: --grid 2 --block 7 --arg x=random(14,23) --arg y=zeros(14) --arg n=14
// launch: --grid 1 --block 32 --arg x=random(32,23) --arg y=zeros(32) --arg n=32
// launch: --grid 1 --block 65 --arg x=random(65,23) --arg y=zeros(65) --arg n=65

#include <cassert>

__device__ int checked_square(int value) {
  assert(value >= 0 && "a digit");
  return value * value;
}

__global__ void passing_asserts(const int* x, int* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(i < n);
  if (x[i] > 9) __trap();
  y[i] = checked_square(x[i]);
}
