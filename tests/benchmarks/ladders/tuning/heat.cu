// One step of the seven-point stencil on an n x n x n grid.
//> all: --arg n=224 --arg in=fractions(224^3) --arg out=zeros(224^3)
//> z_fastest: --kernel direct<true> --grid 7,56,112 --block 32,4,2
//> x_fastest: --kernel direct<false> --grid 7,56,112 --block 32,4,2
//> cubes: --grid 37,37,37 --block 8,8,8
//> marching: --grid 7,28 --block 32,8
template <bool SWAPPED>
__global__ void direct(const float* in, float* out, int n) {
  const int u = blockIdx.x * blockDim.x + threadIdx.x, w = blockIdx.z * blockDim.z + threadIdx.z;
  const int x = SWAPPED ? w : u, y = blockIdx.y * blockDim.y + threadIdx.y, z = SWAPPED ? u : w;
  if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1 || z < 1 || z >= n - 1) return;
  const int i = (z * n + y) * n + x;
  out[i] = 0.4f * in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
}

__global__ void cubes(const float* in, float* out, int n) {
  __shared__ float s[8][8][8];
  const int i = threadIdx.z, j = threadIdx.y, k = threadIdx.x;
  const int z = blockIdx.z * 6 + i, y = blockIdx.y * 6 + j, x = blockIdx.x * 6 + k;
  if (x < n && y < n && z < n) s[i][j][k] = in[(z * n + y) * n + x];
  __syncthreads();
  if (i < 1 || i > 6 || j < 1 || j > 6 || k < 1 || k > 6 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  out[(z * n + y) * n + x] = 0.4f * s[i][j][k] + 0.1f * (s[i][j][k - 1] + s[i][j][k + 1] + s[i][j - 1][k] +
                                                         s[i][j + 1][k] + s[i - 1][j][k] + s[i + 1][j][k]);
}

__global__ void marching(const float* in, float* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1) return;
  float below = in[y * n + x], here = in[(n + y) * n + x];
  for (int z = 1; z < n - 1; z++) {
    const int i = (z * n + y) * n + x;
    const float above = in[i + n * n];
    out[i] = 0.4f * here + 0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + below + above);
    below = here;
    here = above;
  }
}
