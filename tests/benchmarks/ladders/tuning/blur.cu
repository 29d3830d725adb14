// An n x n image convolved with a 7 x 7 mask.
//> all: --arg n=2048 --arg in=fractions(2^22) --arg out=zeros(2^22) --grid 128,128 --block 16,16
//> global_mask: --arg weights=ones(49) --arg radius=3
//> constant_mask: --arg mask=ones(49)
//> tiled: --arg mask=ones(49)
//> separable: blur_separable.json
constexpr int R = 3, WIDTH = 2 * R + 1, TILE = 16;
__constant__ float mask[WIDTH * WIDTH];

__global__ void global_mask(const float* in, const float* weights, float* out, int n, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int dy = -radius; dy <= radius; ++dy)
    for (int dx = -radius; dx <= radius; ++dx)
      if (y + dy >= 0 && y + dy < n && x + dx >= 0 && x + dx < n)
        sum += weights[(dy + radius) * (2 * radius + 1) + dx + radius] * in[(y + dy) * n + x + dx];
  out[y * n + x] = sum;
}

__global__ void constant_mask(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int dy = -R; dy <= R; ++dy)
    for (int dx = -R; dx <= R; ++dx)
      if (y + dy >= 0 && y + dy < n && x + dx >= 0 && x + dx < n)
        sum += mask[(dy + R) * WIDTH + dx + R] * in[(y + dy) * n + x + dx];
  out[y * n + x] = sum;
}

__global__ void tiled(const float* in, float* out, int n) {
  __shared__ float tile[TILE + 2 * R][TILE + 2 * R];
  int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  for (int j = threadIdx.y; j < TILE + 2 * R; j += TILE)
    for (int i = threadIdx.x; i < TILE + 2 * R; i += TILE) {
      int x = left + i - R, y = top + j - R;
      tile[j][i] = x >= 0 && x < n && y >= 0 && y < n ? in[y * n + x] : 0;
    }
  __syncthreads();
  float sum = 0;
  for (int j = 0; j < WIDTH; ++j)
    for (int i = 0; i < WIDTH; ++i) sum += mask[j * WIDTH + i] * tile[threadIdx.y + j][threadIdx.x + i];
  out[(top + threadIdx.y) * n + left + threadIdx.x] = sum;
}

__global__ void one_way(const float* in, float* out, int n, int step_x, int step_y) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = -R; k <= R; ++k) {
    int u = x + k * step_x, v = y + k * step_y;
    if (u >= 0 && u < n && v >= 0 && v < n) sum += mask[k + R] * in[v * n + u];
  }
  out[y * n + x] = sum;
}
