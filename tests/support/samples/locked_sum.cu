// Every thread of every block takes one spin lock.
__global__ void locked_sum(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total += threadIdx.x + 1;
  __threadfence();
  atomicExch(lock, 0);
}
