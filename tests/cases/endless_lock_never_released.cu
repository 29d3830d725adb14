// The first block keeps the lock.
// launch: --grid 3 --block 1 --arg lock=zeros(1) --arg count=zeros(1) --step-limit 200
// twin: lock_with_fences
// expect: {"errors": ["deadlock"], "says": ["lock"]}
__global__ void add(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  *count += 1;
  __threadfence();
}
