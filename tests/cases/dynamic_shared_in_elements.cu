// The launch gives a count of elements where bytes are meant.
// launch: --grid 1 --block 8 --shared 8 --arg y=uninit(8)
// twin: dynamic_shared_in_bytes
// expect: {"errors": ["out-of-bounds"], "says": ["in bytes"]}
__global__ void reverse(int* y) {
  extern __shared__ int cell[];
  cell[threadIdx.x] = threadIdx.x;
  __syncthreads();
  y[threadIdx.x] = cell[7 - threadIdx.x];
}
