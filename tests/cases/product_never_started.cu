// The 0 in the data hides nothing.
// launch: --block 1 --arg x=iota(4) --arg y=uninit(1)
// expect: {"errors": ["uninitialized-read"]}
__global__ void product(const int* x, int* y) {
  int all;
  for (int i = 0; i < 4; ++i) all *= x[i];
  *y = all;
}
