// One thread prints in every common format.
// launch: --grid 1 --block 1 --arg x=[-42,7] --arg y=zeros(1)
// launch: --grid 2 --block 7 --arg x=[-42,7] --arg y=zeros(1)

#include <cstdio>

__global__ void print_formats(const int* x, int* y) {
  if (blockIdx.x != gridDim.x - 1 || threadIdx.x != blockDim.x - 1) return;
  printf("no arguments, 100%%\n");
  printf("%d %i %u %x %X %o %c\n", x[0], x[1], x[0], x[0], 255, 8, 'A' + x[1]);
  printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%#x] [%.3d]\n", x[0], x[0], x[0], x[1], x[1], 255, x[1]);
  printf("%hd %ld %lld %llu %llx\n", static_cast<short>(x[0]), x[0] * 100000000000L, -1LL, ~0ULL, 1ULL << 40);
  printf("%f %.2f [%8.3f] [%-8.1f] %e %G %g\n", x[0] / 8.0f, 2.675, 1 / 3.0, 0.25f, 1e-7, 1e20, 100000.0);
  printf("%c %f %d %f\n", 'c', 1.5, x[1], -0.0);
  printf("%s [%8s] [%-8s] [%.2s] %s\n", "literal", "right", "left", "cut", x[0] < 0 ? "minus" : "plus");
  *y = printf("%d and %d, with no newline", x[0], x[1]);
}
