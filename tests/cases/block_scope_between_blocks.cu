// Atomics of block scope on a cell that two blocks share.
// launch: --grid 2 --block 4 --arg count=zeros(1)
// twin: block_scope_within_a_block
// expect: {"errors": ["race"], "says": ["device scope"]}
__global__ void tally(int* count) { atomicAdd_block(count, 1); }
