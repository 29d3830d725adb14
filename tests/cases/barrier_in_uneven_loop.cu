// Some threads go round the loop once more than others.
// launch: --grid 1 --block 4 --arg v=iota(6) --arg n=6
// twin: barrier_in_even_loop
// expect: {"errors": ["barrier-divergence"]}
__global__ void twice(int* v, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    v[i] *= 2;
    __syncthreads();
  }
}
