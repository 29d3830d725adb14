// Many threads print, from both sides of a branch.
// launch: --grid 2 --block 7 --arg x=random(14,22)
// launch: --grid 1 --block 65 --arg x=random(65,22)
// order-dependent

#include <stdio.h>

__global__ void print_threads(const float* x) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (x[i] < 5) {
    printf("block %u, thread %2u: %.1f\n", blockIdx.x, threadIdx.x, x[i]);
  } else {
    printf("%d is large\n", i);
  }
}
