// For each of n scores, how many are lower.
//> all: --arg n=12288 --arg score=fractions(12288) --arg out=zeros(12288)
//> pair_each: --grid 48,12288 --block 256
//> count_in_memory: --grid 48 --block 256
//> tiled: --grid 48 --block 256
//> warp_each: --grid 1536 --block 256
__global__ void pair_each(const float* score, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && score[blockIdx.y] < score[i]) atomicAdd(&out[i], 1);
}

__global__ void count_in_memory(const float* score, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; j++)
    if (score[j] < score[i]) out[i]++;
}

__global__ void tiled(const float* score, int* out, int n) {
  __shared__ float tile[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float mine = score[i];
  int lower = 0;
  for (int start = 0; start < n; start += 256) {
    tile[threadIdx.x] = score[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 256; j++) lower += tile[j] < mine;
    __syncthreads();
  }
  out[i] = lower;
}

__global__ void warp_each(const float* score, int* out, int n) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  const float mine = score[i];
  int lower = 0;
  for (int j = lane; j < n; j += 32) lower += __popc(__ballot_sync(0xffffffff, score[j] < mine));
  if (lane == 0) out[i] = lower;
}
