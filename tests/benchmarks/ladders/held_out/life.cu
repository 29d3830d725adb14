// One generation of the Game of Life on an n x n torus.
//> all: --arg n=2560 --arg in=between(6553600,0,1) --arg out=zeros(6553600)
//> down_columns: --kernel modulo<true> --grid 80,320 --block 32,8
//> along_rows: --kernel modulo<false> --grid 80,320 --block 32,8
//> tiled: --grid 160,160 --block 16,16
//> sliding: --grid 40,160 --block 64
__device__ int wrap(int v, int n) { return v < 0 ? n - 1 : v == n ? 0 : v; }
__device__ int lives(int self, int nine) { return nine == 3 || (self && nine == 4); }

template <bool SWAP>
__global__ void modulo(const int* in, int* out, int n) {
  const int u = blockIdx.x * blockDim.x + threadIdx.x, v = blockIdx.y * blockDim.y + threadIdx.y;
  const int x = SWAP ? v : u, y = SWAP ? u : v;
  int nine = 0;
  for (int j = -1; j <= 1; j++)
    for (int i = -1; i <= 1; i++) nine += in[(y + j + n) % n * n + (x + i + n) % n];
  out[y * n + x] = lives(in[y * n + x], nine);
}

__global__ void tiled(const int* in, int* out, int n) {
  __shared__ int tile[18][18];
  const int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 16, top = blockIdx.y * 16;
  for (int k = y * 16 + x; k < 18 * 18; k += 256)
    tile[k / 18][k % 18] = in[wrap(top + k / 18 - 1, n) * n + wrap(left + k % 18 - 1, n)];
  __syncthreads();
  int nine = 0;
  for (int j = 0; j < 3; j++)
    for (int i = 0; i < 3; i++) nine += tile[y + j][x + i];
  out[(top + y) * n + left + x] = lives(tile[y + 1][x + 1], nine);
}

__device__ int three(const int* row, int x, int n) {
  return row[wrap(x - 1, n)] + row[x] + row[wrap(x + 1, n)];
}

__global__ void sliding(const int* in, int* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, top = blockIdx.y * 16;
  int above = three(in + wrap(top - 1, n) * n, x, n), here = three(in + top * n, x, n);
  for (int y = top; y < top + 16; y++) {
    const int below = three(in + wrap(y + 1, n) * n, x, n);
    out[y * n + x] = lives(in[y * n + x], above + here + below);
    above = here;
    here = below;
  }
}
