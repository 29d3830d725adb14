// Legal, unlike break_before_barrier.
// launch: --block 4 --arg y=zeros(4)
// expect: {"errors": [], "others": ["early-exit"]}
__global__ void count(int* y) {
  for (int k = 0; k < 4; ++k) {
    if (k > threadIdx.x) return;
    y[threadIdx.x] += 1;
    __syncthreads();
  }
}
