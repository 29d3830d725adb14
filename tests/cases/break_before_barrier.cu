// A break out of the last loop jumps where a return would.
// launch: --block 4 --arg y=zeros(4)
// expect: {"errors": ["barrier-divergence"]}
__global__ void count(int* y) {
  for (int k = 0; k < 4; ++k) {
    if (k > threadIdx.x) break;
    y[threadIdx.x] += 1;
    __syncthreads();
  }
}
