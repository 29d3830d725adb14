// A spin lock with a fence at each end.
// launch: --grid 3 --block 1 --arg lock=zeros(1) --arg count=zeros(1)
// expect: {"errors": [], "not": ["missing-fence"], "buffers": {"count": [3]}}
__global__ void add(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  *count += 1;
  __threadfence();
  atomicExch(lock, 0);
}
