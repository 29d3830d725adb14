// The median of the 5 x 5 pixels around each pixel. The input has a border of two.
//> all: --arg width=1920 --arg in=between(1924*1084,0,255) --arg out=zeros(1920*1080) --grid 60,135 --block 32,8
//> bubble_sort: --arg side=5
//> counting: --arg side=5
//> unrolled:
__global__ void bubble_sort(const unsigned char* in, unsigned char* out, int width, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int window[49], count = 0;
  for (int j = 0; j < side; j++)
    for (int i = 0; i < side; i++) window[count++] = in[(y + j) * (width + 4) + x + i];
  for (int pass = 1; pass < count; pass++)
    for (int k = 0; k < count - pass; k++)
      if (window[k] > window[k + 1]) {
        const int larger = window[k];
        window[k] = window[k + 1];
        window[k + 1] = larger;
      }
  out[y * width + x] = window[count / 2];
}

__global__ void counting(const unsigned char* in, unsigned char* out, int width, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  unsigned char counts[256] = {};
  for (int j = 0; j < side; j++)
    for (int i = 0; i < side; i++) counts[in[(y + j) * (width + 4) + x + i]]++;
  int level = 0;
  for (int seen = counts[0]; seen <= side * side / 2; seen += counts[level]) level++;
  out[y * width + x] = level;
}

__global__ void unrolled(const unsigned char* in, unsigned char* out, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int window[25];
#pragma unroll
  for (int k = 0; k < 25; k++) window[k] = in[(y + k / 5) * (width + 4) + x + k % 5];
#pragma unroll
  for (int i = 0; i <= 12; i++) {
#pragma unroll
    for (int j = i + 1; j < 25; j++) {
      const int smaller = min(window[i], window[j]);
      window[j] = max(window[i], window[j]);
      window[i] = smaller;
    }
  }
  out[y * width + x] = window[12];
}
