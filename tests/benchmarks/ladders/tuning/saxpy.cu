// out += a * x, with launches that fill the card more or less well.
//> all: --arg n=2^23 --arg a=2 --arg x=ones(2^23) --arg out=ones(2^23)
//> blocks_of_256: --kernel saxpy --grid 2^15 --block 256
//> blocks_of_8: --kernel saxpy --grid 2^20 --block 8
//> much_shared: --kernel saxpy --grid 2^16 --block 128 --shared 48000
//> sixteen_blocks: --kernel grid_stride --grid 16 --block 256
__global__ void saxpy(int n, float a, const float* x, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] += a * x[i];
}

__global__ void grid_stride(int n, float a, const float* x, float* out) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] += a * x[i];
}
