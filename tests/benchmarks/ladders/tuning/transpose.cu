// The transpose of an n x n matrix.
//> all: --arg n=4096 --arg in=iota(2^24) --arg out=zeros(2^24)
//> read_rows: --grid 128,512 --block 32,8
//> read_columns: --grid 128,512 --block 32,8
//> tile: --kernel tiled<0> --grid 128,128 --block 32,8
//> padded_tile: --kernel tiled<1> --grid 128,128 --block 32,8
__global__ void read_rows(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * n + y] = in[y * n + x];
}

__global__ void read_columns(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * n + x] = in[x * n + y];
}

template <int PAD>
__global__ void tiled(const float* in, float* out, int n) {
  __shared__ float tile[32][32 + PAD];
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) out[(y + j) * n + x] = tile[threadIdx.x][threadIdx.y + j];
}
