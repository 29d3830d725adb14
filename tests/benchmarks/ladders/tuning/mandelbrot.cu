// The Mandelbrot set, on n x n pixels.
//> all: --arg n=1024 --arg most=256 --arg out=zeros(2^20)
//> floats: --kernel pixel_each<float> --grid 64,64 --block 16,16
//> doubles: --kernel pixel_each<double> --grid 64,64 --block 16,16
//> one_thread_blocks: --kernel pixel_each<float> --grid 1024,1024 --block 1
//> row_each: --grid 8 --block 128
template <typename T>
__device__ int escape(int px, int py, int n, int most) {
  T cx = T(3) * px / n - 2, cy = T(3) * py / n - T(1.5), x = 0, y = 0;
  int steps = 0;
  while (steps < most && x * x + y * y <= 4) {
    T next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
    ++steps;
  }
  return steps;
}

template <typename T>
__global__ void pixel_each(int* out, int n, int most) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) out[y * n + x] = escape<T>(x, y, n, most);
}

__global__ void row_each(int* out, int n, int most) {
  int y = blockIdx.x * blockDim.x + threadIdx.x;
  for (int x = 0; x < n; ++x) out[y * n + x] = escape<float>(x, y, n, most);
}
