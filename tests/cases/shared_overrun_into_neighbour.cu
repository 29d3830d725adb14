// The address lies in the next shared array.
// launch: --grid 1 --block 8 --arg y=uninit(8)
// twin: shared_index_wrapped
// expect: {"errors": ["out-of-bounds"], "says": ["first[8]"]}
__global__ void rotate(int* y) {
  __shared__ int first[8], second[8];
  const int t = threadIdx.x;
  first[t] = second[t] = t;
  __syncthreads();
  y[t] = first[t + 1] + second[t];
}
