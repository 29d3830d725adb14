// A lock made of bare atomics does not order the data that it guards.
// launch: --grid 3 --block 1 --arg lock=zeros(1) --arg count=zeros(1)
// twin: lock_with_fences
// expect: {"errors": ["race"], "says": ["__threadfence()"]}
__global__ void add(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  *count += 1;
  atomicExch(lock, 0);
}
