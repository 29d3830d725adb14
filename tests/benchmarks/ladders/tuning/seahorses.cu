// A close view of the Mandelbrot set's edge, where neighbouring pixels take very different times.
//> all: --arg width=1280 --arg height=720 --arg limit=500 --arg out=zeros(1280*720)
//> with_modulus: --grid 3600 --block 256
//> squares: --grid 160,90 --block 8,8
//> tiny_blocks: --kernel squares --grid 640,360 --block 2,2
//> few_blocks: --grid 20 --block 512
struct Complex {
  float re, im;
  __device__ Complex operator*(Complex o) const { return {re * o.re - im * o.im, re * o.im + im * o.re}; }
  __device__ Complex operator+(Complex o) const { return {re + o.re, im + o.im}; }
};

__device__ Complex point(int x, int y) { return {-0.80f + x * 0.0001f, 0.12f + y * 0.0001f}; }

__device__ int dwell(Complex c, int limit) {
  Complex z = c;
  for (int k = 0; k < limit; k++) {
    if (z.re * z.re + z.im * z.im > 4.0f) return k;
    z = z * z + c;
  }
  return limit;
}

__global__ void with_modulus(int* out, int width, int height, int limit) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= width * height) return;
  const Complex c = point(i % width, i / width);
  int k = 0;
  for (Complex z = c; k < limit && hypotf(z.re, z.im) <= 2.0f; k++) z = z * z + c;
  out[i] = k;
}

__global__ void squares(int* out, int width, int height, int limit) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = dwell(point(x, y), limit);
}

__global__ void few_blocks(int* out, int width, int height, int limit) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < width * height; i += blockDim.x * gridDim.x)
    out[i] = dwell(point(i % width, i / width), limit);
}
