// A linear layer: out = x times the transpose of w. x is 2048 x depth, and w is width x depth.
//> all: --arg depth=512 --arg width=1536 --arg x=fractions(2048*512,1) --arg w=fractions(1536*512,2) --arg out=zeros(2048*1536)
//> naive: --grid 12288 --block 256
//> tile: --kernel tiled<0> --grid 96,128 --block 16,16
//> padded_tile: --kernel tiled<1> --grid 96,128 --block 16,16
//> column_of_8: --grid 24,32 --block 512
//> square_of_8: --grid 12,16 --block 256
__global__ void naive(const float* x, const float* w, float* out, int depth, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float* input = x + i / width * depth;
  const float* weights = w + i % width * depth;
  float value = 0.0f;
  for (int k = 0; k < depth; k++) value += input[k] * weights[k];
  out[i] = value;
}

template <int PAD>
__global__ void tiled(const float* x, const float* w, float* out, int depth, int width) {
  __shared__ float xs[16][16];
  __shared__ float ws[16][16 + PAD];
  const int tx = threadIdx.x, ty = threadIdx.y;
  float value = 0.0f;
  for (int t = 0; t < depth / 16; t++) {
    xs[ty][tx] = x[(blockIdx.y * 16 + ty) * depth + t * 16 + tx];
    ws[ty][tx] = w[(blockIdx.x * 16 + ty) * depth + t * 16 + tx];
    __syncthreads();
    for (int k = 0; k < 16; k++) value += xs[ty][k] * ws[tx][k];
    __syncthreads();
  }
  out[(blockIdx.y * 16 + ty) * width + blockIdx.x * 16 + tx] = value;
}

__global__ void column_of_8(const float* x, const float* w, float* out, int depth, int width) {
  __shared__ float xs[64 * 8];
  __shared__ float ws[8 * 64];
  const int col = threadIdx.x % 64, row = threadIdx.x / 64;
  const int load_row = threadIdx.x / 8, load_col = threadIdx.x % 8;
  x += blockIdx.y * 64 * depth;
  w += blockIdx.x * 64 * depth;
  float values[8] = {0.0f};
  for (int first = 0; first < depth; first += 8) {
    xs[load_row * 8 + load_col] = x[load_row * depth + first + load_col];
    ws[load_col * 64 + load_row] = w[load_row * depth + first + load_col];
    __syncthreads();
    for (int k = 0; k < 8; k++) {
      const float weight = ws[k * 64 + col];
      for (int r = 0; r < 8; r++) values[r] += xs[(row * 8 + r) * 8 + k] * weight;
    }
    __syncthreads();
  }
  for (int r = 0; r < 8; r++) out[(blockIdx.y * 64 + row * 8 + r) * width + blockIdx.x * 64 + col] = values[r];
}

__global__ void square_of_8(const float* x, const float* w, float* out, int depth, int width) {
  __shared__ float xs[8][128];
  __shared__ float ws[8][128];
  const int col = threadIdx.x % 16 * 8, row = threadIdx.x / 16 * 8;
  const int r = threadIdx.x / 2, c = threadIdx.x % 2 * 4;
  float values[8][8] = {};
  for (int first = 0; first < depth; first += 8) {
    const float4 p = *(const float4*)&x[(blockIdx.y * 128 + r) * depth + first + c];
    const float4 q = *(const float4*)&w[(blockIdx.x * 128 + r) * depth + first + c];
    xs[c][r] = p.x, xs[c + 1][r] = p.y, xs[c + 2][r] = p.z, xs[c + 3][r] = p.w;
    ws[c][r] = q.x, ws[c + 1][r] = q.y, ws[c + 2][r] = q.z, ws[c + 3][r] = q.w;
    __syncthreads();
    for (int k = 0; k < 8; k++) {
      float inputs[8], weights[8];
      for (int i = 0; i < 8; i++) inputs[i] = xs[k][row + i], weights[i] = ws[k][col + i];
      for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) values[i][j] += inputs[i] * weights[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j += 4)
      *(float4*)&out[(blockIdx.y * 128 + row + i) * width + blockIdx.x * 128 + col + j] =
          make_float4(values[i][j], values[i][j + 1], values[i][j + 2], values[i][j + 3]);
}
