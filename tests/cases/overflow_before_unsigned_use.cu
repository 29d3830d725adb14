// The product is an int, though the sum is not.
// launch: --block 1 --arg width=100000 --arg y=uninit(1)
// expect: {"errors": [], "others": ["integer-overflow"]}
__global__ void place(unsigned* y, int width) { *y = width * width + threadIdx.x; }
