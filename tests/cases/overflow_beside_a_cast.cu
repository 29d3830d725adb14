// Only one of the products is signed.
// launch: --block 1 --arg x=[100000,100001] --arg y=uninit(2)
// twin: casts_make_it_unsigned
// expect: {"errors": [], "others": ["integer-overflow"], "says": ["100000 * 100000"]}
__global__ void squares(const int* x, int* y) {
  y[(size_t)threadIdx.x] = x[0] * x[0];
  y[1] = (unsigned)x[1] * x[1];
}
