// A program in three files and two headers. Needs -I include and -D FACTOR=N.
#include <cuda_runtime.h>

#include <cstdio>

#include "steps.hpp"

int main(int argc, char** argv) {
  int* values = nullptr;
  cudaMallocManaged(&values, 4 * sizeof(int));
  for (int i = 0; i < 4; ++i) values[i] = i;
  scale(values);
  shift(values);
  std::printf("%s %d\n", argc > 1 ? argv[1] : "last", values[3]);
  cudaFree(values);
}
