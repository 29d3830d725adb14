__global__ void mirror(const int* in, int* out,
                       int width, int height) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < width)
    out[row * width + col] = in[row * width + width - 1 - col];
}
