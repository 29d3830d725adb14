// Adds each of n rows of 64 floats to the row of its token, of which there are 150.
//> all: --arg n=131072 --arg token=between(131072,0,149) --arg rows=random(8388608) --arg out=zeros(150*64)
//> row_each: --grid 1024 --block 128
//> element_each: --grid 32768 --block 256
//> owner_looks: --grid 150 --block 64
//> shared_table: --grid 264 --block 512
constexpr int WIDTH = 64, TOKENS = 150;

__global__ void row_each(const int* token, const float* rows, float* out, int n) {
  const int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= n) return;
  for (int c = 0; c < WIDTH; c++) atomicAdd(&out[token[r] * WIDTH + c], rows[r * WIDTH + c]);
}

__global__ void element_each(const int* token, const float* rows, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * WIDTH) atomicAdd(&out[token[i / WIDTH] * WIDTH + i % WIDTH], rows[i]);
}

__global__ void owner_looks(const int* token, const float* rows, float* out, int n) {
  float total = 0.0f;
  for (int r = 0; r < n; r++)
    if (token[r] == blockIdx.x) total += rows[r * WIDTH + threadIdx.x];
  out[blockIdx.x * WIDTH + threadIdx.x] = total;
}

__global__ void shared_table(const int* token, const float* rows, float* out, int n) {
  __shared__ float table[TOKENS * WIDTH];
  for (int k = threadIdx.x; k < TOKENS * WIDTH; k += blockDim.x) table[k] = 0.0f;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n * WIDTH; i += blockDim.x * gridDim.x)
    atomicAdd(&table[token[i / WIDTH] * WIDTH + i % WIDTH], rows[i]);
  __syncthreads();
  for (int k = threadIdx.x; k < TOKENS * WIDTH; k += blockDim.x) atomicAdd(&out[k], table[k]);
}
