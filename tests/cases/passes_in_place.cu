// Block 1 writes its sum into a cell that block 0 reads.
// twin: passes_between_two_buffers
// expect: {"errors": ["race"], "says": ["second array"]}
__global__ void pass(const int* in, int* out) {
  __shared__ int cell[4];
  const int t = threadIdx.x;
  cell[t] = in[blockIdx.x * 4 + t];
  for (int stride = 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) cell[t] += cell[t + stride];
  }
  if (t == 0) out[blockIdx.x] = cell[0];
}
