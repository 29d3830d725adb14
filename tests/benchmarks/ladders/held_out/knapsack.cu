// The best value of 48 items that fits a weight of 255, for each of many lists of items.
//> all: --arg weight=between(98304,1,40,1) --arg value=between(98304,1,99,2) --arg out=zeros(2048)
//> global_table: --arg items=48 --arg tables=zeros(524288) --grid 64 --block 32
//> local_table: --arg items=48 --grid 64 --block 32
//> shared_tables: --arg items=48 --grid 64 --block 32
//> block_each: --arg items=48 --grid 2048 --block 256
constexpr int ROOM = 256;

__device__ int pack(const int* weight, const int* value, int* best, int items) {
  for (int c = 0; c < ROOM; c++) best[c] = 0;
  for (int k = 0; k < items; k++) {
    const int w = weight[k], v = value[k];
    for (int c = ROOM - 1; c >= w; c--) best[c] = max(best[c], best[c - w] + v);
  }
  return best[ROOM - 1];
}

__global__ void global_table(const int* weight, const int* value, int* tables, int* out, int items) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = pack(weight + i * items, value + i * items, tables + i * ROOM, items);
}

__global__ void local_table(const int* weight, const int* value, int* out, int items) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int best[ROOM];
  out[i] = pack(weight + i * items, value + i * items, best, items);
}

__global__ void shared_tables(const int* weight, const int* value, int* out, int items) {
  __shared__ int best[32][ROOM];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = pack(weight + i * items, value + i * items, best[threadIdx.x], items);
}

__global__ void block_each(const int* weight, const int* value, int* out, int items) {
  __shared__ int best[2][ROOM];
  const int c = threadIdx.x;
  int mine = 0;
  for (int k = 0; k < items; k++) {
    best[k % 2][c] = mine;
    __syncthreads();
    const int w = weight[blockIdx.x * items + k];
    if (c >= w) mine = max(mine, best[k % 2][c - w] + value[blockIdx.x * items + k]);
  }
  if (c == ROOM - 1) out[blockIdx.x] = mine;
}
