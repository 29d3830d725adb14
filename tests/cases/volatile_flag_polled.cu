// volatile makes neither the flag nor its data safe.
// launch: --grid 1 --block 64 --arg data=zeros(1) --arg flag=zeros(1) --arg out=uninit(1)
// expect: {"errors": ["race"], "causes": 2, "says": ["must be atomic"]}
__global__ void hand_over(int* data, volatile int* flag, int* out) {
  if (threadIdx.x == 32) {
    *data = 42;
    *flag = 1;
  } else if (threadIdx.x == 0) {
    while (*flag == 0) continue;
    *out = *data;
  }
}
