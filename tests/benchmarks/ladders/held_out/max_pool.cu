// The largest of each 4 x 4 square of an n x n image.
//> all: --arg n=3840 --arg in=between(14745600,0,99999) --arg out=zeros(921600)
//> output_row_each: --arg side=4 --grid 30 --block 32
//> input_each: --arg side=4 --grid 120,480 --block 32,8
//> output_each: --arg side=4 --grid 60,60 --block 16,16
//> wide_loads: --grid 30,120 --block 32,8
__device__ int largest(const int* in, int x, int y, int n, int side) {
  int best = 0;
  for (int j = 0; j < side; j++)
    for (int i = 0; i < side; i++) best = max(best, in[(y * side + j) * n + x * side + i]);
  return best;
}

__global__ void output_row_each(const int* in, int* out, int n, int side) {
  const int y = blockIdx.x * blockDim.x + threadIdx.x;
  for (int x = 0; x < n / side; x++) out[y * (n / side) + x] = largest(in, x, y, n, side);
}

__global__ void input_each(const int* in, int* out, int n, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  atomicMax(&out[y / side * (n / side) + x / side], in[y * n + x]);
}

__global__ void output_each(const int* in, int* out, int n, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * (n / side) + x] = largest(in, x, y, n, side);
}

__global__ void wide_loads(const int* in, int* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int best = 0;
  for (int j = 0; j < 4; j++) {
    const int4 v = reinterpret_cast<const int4*>(in + (y * 4 + j) * n)[x];
    best = max(best, max(max(v.x, v.y), max(v.z, v.w)));
  }
  out[y * (n / 4) + x] = best;
}
