// Whichever lanes arrive together elect one to count them all.
// launch: --grid 1 --block 1 --arg x=random(1,6) --arg count=zeros(1)
// launch: --grid 2 --block 7 --arg x=random(14,6) --arg count=zeros(1)
// launch: --grid 1 --block 65 --arg x=random(65,6) --arg count=zeros(1)
// launch: --grid 1 --block 128 --arg x=random(128,6) --arg count=zeros(1)
// order-dependent

__global__ void active_lanes(const int* x, int* count) {
  if (x[blockIdx.x * blockDim.x + threadIdx.x] == 3) return;
  const unsigned together = __activemask();
  if (threadIdx.x % 32 == __ffs(together) - 1) atomicAdd(count, __popc(together));
}
