__global__ void invert(const int* in, int* out,
                       int width, int height) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < width && row < height) {
    int i = col * width + row;
    out[i] = 255 - in[i];
  }
}
