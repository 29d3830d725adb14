// 128 threads take only 128 of the 141 partial sums.
// twin: second_pass_loops
// expect: {"errors": [], "others": ["lost-input"], "buffers": {"total": [130816]}, "says": ["`x[512]` to `x[563]`", "partial[128]", "loop"]}
__global__ void pass(const double* in, int n, double* out) {
  __shared__ double cell[128];
  const int t = threadIdx.x, first = blockIdx.x * blockDim.x + t;
  cell[t] = first < n ? in[first] : 0;
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) cell[t] += cell[t + stride];
  }
  if (t == 0) out[blockIdx.x] = cell[0];
}
