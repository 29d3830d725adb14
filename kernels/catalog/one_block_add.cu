// Adds two vectors with one block. Its threads take elements
// side by side, then all move on by the width of the block.
__global__ void one_block_add(const float* a, const float* b,
                              float* c, int n) {
  const int index = threadIdx.x;
  const int stride = blockDim.x;

  for (int i = index; i < n; i += stride)
    c[i] = a[i] + b[i];
}
