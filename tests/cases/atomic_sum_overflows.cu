// atomicAdd wraps an int.
// launch: --grid 1 --block 4 --arg x=fill(4,1000000000) --arg total=zeros(1)
// expect: {"errors": [], "others": ["integer-overflow"], "says": ["total"]}
__global__ void sum(const int* x, int* total) { atomicAdd(total, x[threadIdx.x]); }
