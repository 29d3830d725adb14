// The sum of two indexes wraps.
// launch: --grid 1 --block 1 --arg low=2000000000 --arg high=2100000000 --arg y=uninit(1)
// expect: {"errors": [], "others": ["integer-overflow"]}
__global__ void middle(int low, int high, int* y) { *y = (low + high) / 2; }
