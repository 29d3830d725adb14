// The second pass is given the input again, and not the partial sums.
// twin: second_pass_loops
// expect: {"errors": [], "others": ["lost-input"], "buffers": {"total": [6]}, "says": ["`x[4]` to `x[31]`", "the 4 partial results in `partial`"]}
__global__ void pass(const double* in, int n, double* out) {
  __shared__ double cell[128];
  const int t = threadIdx.x, first = blockIdx.x * blockDim.x + t;
  cell[t] = 0;
  for (int i = first; i < n; i += gridDim.x * blockDim.x) cell[t] += in[i];
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) cell[t] += cell[t + stride];
  }
  if (t == 0) out[blockIdx.x] = cell[0];
}
