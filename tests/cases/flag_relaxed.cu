// A relaxed flag does not carry the data with it.
// launch: --grid 1 --block 64 --arg data=zeros(1) --arg flag=zeros(1) --arg out=uninit(1)
// twin: flag_released_and_acquired
// expect: {"errors": ["race"], "says": ["release"]}
#include <cuda/atomic>
__global__ void hand_over(int* data, int* flag, int* out) {
  cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
  if (threadIdx.x == 32) {
    *data = 42;
    ready.store(1, cuda::memory_order_relaxed);
  } else if (threadIdx.x == 0) {
    while (ready.load(cuda::memory_order_relaxed) == 0) continue;
    *out = *data;
  }
}
