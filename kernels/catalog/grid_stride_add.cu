// Adds two vectors with a grid of any size. Each thread starts
// at its place in the grid and moves on by the grid's width.
__global__ void grid_stride_add(const float* a, const float* b,
                                float* c, int n) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = gridDim.x * blockDim.x;

  for (int i = index; i < n; i += stride)
    c[i] = a[i] + b[i];
}
