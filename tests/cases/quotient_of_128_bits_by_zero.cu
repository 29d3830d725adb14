// The divisor's high words are known to be 0.
// launch: --block 2 --arg y=uninit(2)
// expect: {"errors": ["division-by-zero"], "says": ["Thread 0 divides"]}
__global__ void share(int* y) {
  __int128 whole = 10;
  whole /= threadIdx.x;
  y[threadIdx.x] = whole;
}
