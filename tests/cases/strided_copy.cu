// The stride demonstration writes every fourth element.
// launch: --grid 1 --block 8 --arg x=iota(32) --arg y=uninit(32) --arg stride=4
// expect: {"errors": []}
__global__ void copy(const int* x, int* y, int stride) { y[threadIdx.x * stride] = x[threadIdx.x * stride]; }
