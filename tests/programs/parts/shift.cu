#include "steps.hpp"

static __device__ int amount = 100;
static __global__ void step(int* values) { values[threadIdx.x] += amount; }

void shift(int* values) {
  step<<<1, 4>>>(values);
  cudaDeviceSynchronize();
}
