// Turns 24 images from channels first to channels last.
//> all: --arg channels=96 --arg pixels=4096 --arg in=iota(24*96*4096) --arg out=zeros(24*96*4096)
//> by_input: --grid 18432 --block 512
//> by_output: --grid 18432 --block 512
//> pixel_each: --grid 32,24 --block 128
//> tile: --kernel tiled<false> --grid 128,3,24 --block 32,32
//> swizzled_tile: --kernel tiled<true> --grid 128,3,24 --block 32,32
__global__ void by_input(const float* in, float* out, int channels, int pixels) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int p = i % pixels, c = i / pixels % channels, image = i / (pixels * channels);
  out[(image * pixels + p) * channels + c] = in[i];
}

__global__ void by_output(const float* in, float* out, int channels, int pixels) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int c = i % channels, p = i / channels % pixels, image = i / (pixels * channels);
  out[i] = in[(image * channels + c) * pixels + p];
}

__global__ void pixel_each(const float* in, float* out, int channels, int pixels) {
  const int p = blockIdx.x * blockDim.x + threadIdx.x, image = blockIdx.y;
  for (int c = 0; c < channels; c++)
    out[(image * pixels + p) * channels + c] = in[(image * channels + c) * pixels + p];
}

template <bool SWIZZLE>
__global__ void tiled(const float* in, float* out, int channels, int pixels) {
  __shared__ float tile[32][32];
  const int x = threadIdx.x, y = threadIdx.y, p = blockIdx.x * 32, c = blockIdx.y * 32;
  tile[y][SWIZZLE ? x ^ y : x] = in[(blockIdx.z * channels + c + y) * pixels + p + x];
  __syncthreads();
  out[(blockIdx.z * pixels + p + y) * channels + c + x] = tile[x][SWIZZLE ? x ^ y : y];
}
