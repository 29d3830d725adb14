// One thread of each block takes a global spin lock.
// launch: --grid 12 --block 1 --arg lock=zeros(1) --arg total=zeros(1)
// launch: --grid 5 --block 7 --arg lock=zeros(1) --arg total=zeros(1)
// launch: --grid 3 --block 65 --arg lock=zeros(1) --arg total=zeros(1)
// order-dependent

__global__ void lock_between_blocks(int* lock, int* total) {
  if (threadIdx.x != blockDim.x - 1) return;
  while (atomicCAS(lock, 0, 1) != 0) __nanosleep(50);
  __threadfence();
  *total += blockIdx.x + 1;
  __threadfence();
  atomicExch(lock, 0);
}
