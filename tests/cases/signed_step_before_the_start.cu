// The bytes are meant to be signed. What is missing is a test of the index.
// launch: --grid 1 --block 2 --arg step=[-1,1] --arg x=iota(256) --arg y=uninit(2)
// expect: {"errors": ["out-of-bounds"], "says": ["Test that the index"]}
__global__ void hop(const signed char* step, const int* x, int* y) {
  y[threadIdx.x] = x[200 * threadIdx.x + step[threadIdx.x]];
}
