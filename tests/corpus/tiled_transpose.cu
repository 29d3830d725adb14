// A transpose through a padded tile whose size is a macro, on a ragged matrix.
// launch: -D TILE=1 --grid 3,2 --block 1,1 --arg x=iota(6) --arg y=zeros(6) --arg rows=2 --arg columns=3
// launch: -D TILE=4 --grid 3,2 --block 4,4 --arg x=iota(54) --arg y=zeros(54) --arg rows=6 --arg columns=9
// launch: -D TILE=8 --grid 2,2 --block 8,8 --arg x=iota(143) --arg y=zeros(143) --arg rows=11 --arg columns=13

__global__ void tiled_transpose(const float* x, float* y, int rows, int columns) {
  __shared__ float tile[TILE][TILE + 1];
  int row = blockIdx.y * TILE + threadIdx.y;
  int column = blockIdx.x * TILE + threadIdx.x;
  if (row < rows && column < columns) tile[threadIdx.y][threadIdx.x] = x[row * columns + column];
  __syncthreads();
  row = blockIdx.y * TILE + threadIdx.x;
  column = blockIdx.x * TILE + threadIdx.y;
  if (row < rows && column < columns) y[column * rows + row] = tile[threadIdx.x][threadIdx.y];
}
