// A poll need not say how it loops.
// launch: --grid 1 --block 64 --arg flag=zeros(1)
// expect: {"errors": ["race"], "says": ["must be atomic"]}
__device__ bool is_up(volatile int* flag) { return *flag != 0; }

__global__ void hand_over(volatile int* flag) {
  if (threadIdx.x == 32) *flag = 1;
  if (threadIdx.x != 0) return;
  for (;;) {
    if (is_up(flag)) break;
  }
}
