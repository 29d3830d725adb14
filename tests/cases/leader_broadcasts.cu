// Only the source lane's variable needs a value, as in the programming guide.
// launch: --grid 1 --block 32 --arg x=[7] --arg y=uninit(32)
// expect: {"errors": []}
__global__ void broadcast(const int* x, int* y) {
  int value;
  if (threadIdx.x == 0) value = *x;
  y[threadIdx.x] = __shfl_sync(0xffffffff, value, 0);
}
