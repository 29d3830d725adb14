// Each block has its own counter.
// launch: --grid 2 --block 4 --arg count=zeros(2)
// expect: {"errors": [], "buffers": {"count": [4, 4]}}
__global__ void tally(int* count) { atomicAdd_block(count + blockIdx.x, 1); }
