// Turns n pixels of red, green, blue and alpha bytes into grey ones.
//> all: --arg n=8388608 --arg in=between(33554432,0,255) --arg out=zeros(8388608) --block 256
//> run_each: --grid 4096 --block 32
//> in_doubles: --grid 32768
//> bytes: --grid 32768
//> four_pixels: --grid 8192
typedef unsigned char byte;

__device__ byte grey(unsigned r, unsigned g, unsigned b) { return (299 * r + 587 * g + 114 * b) / 1000; }

__global__ void run_each(const byte* in, byte* out, int n) {
  const int run = n / (gridDim.x * blockDim.x), start = (blockIdx.x * blockDim.x + threadIdx.x) * run;
  for (int i = start; i < start + run; i++) out[i] = grey(in[4 * i], in[4 * i + 1], in[4 * i + 2]);
}

__global__ void in_doubles(const byte* in, byte* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = (299.0 * in[4 * i] + 587.0 * in[4 * i + 1] + 114.0 * in[4 * i + 2]) / 1000.0;
}

__global__ void bytes(const byte* in, byte* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = grey(in[4 * i], in[4 * i + 1], in[4 * i + 2]);
}

__device__ byte grey_of(unsigned p) { return grey(p & 255, p >> 8 & 255, p >> 16 & 255); }

__global__ void four_pixels(const byte* in, byte* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n / 4) return;
  const uint4 p = reinterpret_cast<const uint4*>(in)[i];
  reinterpret_cast<uchar4*>(out)[i] = make_uchar4(grey_of(p.x), grey_of(p.y), grey_of(p.z), grey_of(p.w));
}
