// All go round it equally often.
// launch: --grid 1 --block 4 --arg v=iota(6) --arg n=6
// expect: {"errors": [], "buffers": {"v": [0, 2, 4, 6, 8, 10]}}
__global__ void twice(int* v, int n) {
  for (int start = 0; start < n; start += blockDim.x) {
    if (start + threadIdx.x < n) v[start + threadIdx.x] *= 2;
    __syncthreads();
  }
}
