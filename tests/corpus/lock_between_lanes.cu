// The lanes of a warp take one spin lock in turn.
// launch: --grid 1 --block 1 --arg total=zeros(1)
// launch: --grid 1 --block 7 --arg total=zeros(1)
// launch: --grid 2 --block 32 --arg total=zeros(2)
// order-dependent

__global__ void lock_between_lanes(int* total) {
  __shared__ int lock;
  __shared__ int sum;
  if (threadIdx.x == 0) lock = sum = 0;
  __syncthreads();
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence_block();
  sum += threadIdx.x + 1;
  __threadfence_block();
  atomicExch(&lock, 0);
  __syncthreads();
  if (threadIdx.x == 0) total[blockIdx.x] = sum;
}
