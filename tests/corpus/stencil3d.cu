// A stencil over a volume, with a three-dimensional grid and block.
// launch: --grid 2,2,2 --block 3,2,2 --arg x=random(60,16) --arg y=zeros(60) --arg width=5 --arg height=4 --arg depth=3
// launch: --grid 5,4,3 --block 1 --arg x=random(60,16) --arg y=zeros(60) --arg width=5 --arg height=4 --arg depth=3
// launch: --grid 1,1,1 --block 5,4,4 --arg x=random(60,16) --arg y=zeros(60) --arg width=5 --arg height=4 --arg depth=3

__global__ void stencil3d(const float* x, float* y, int width, int height, int depth) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int layer = blockIdx.z * blockDim.z + threadIdx.z;
  if (column >= width || row >= height || layer >= depth) return;
  const int i = (layer * height + row) * width + column;
  float sum = -3 * x[i];
  if (column > 0) sum += x[i - 1];
  if (row + 1 < height) sum += x[i + width];
  if (layer > 0) sum += x[i - width * height];
  y[i] = sum;
}
