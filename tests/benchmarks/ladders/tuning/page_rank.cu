// A sparse product on a graph whose nodes have from 1 to 24 links, in padded lists.
//> all: --arg n=400000 --arg degree=between(400000,1,24) --arg link=between(24*400000,0,399999,2) --arg rank=fractions(400000) --arg next=zeros(400000)
//> pull_rows: --grid 3125 --block 128
//> pull_columns: --grid 3125 --block 128
//> eight_lanes: --grid 12500 --block 256
//> push: --grid 3125 --block 128
#define SLOTS 24

__global__ void pull_rows(const int* degree, const int* link, const float* rank, float* next, int n) {
  const int node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node >= n) return;
  float total = 0.0f;
  for (int e = 0; e < degree[node]; e++) {
    const int other = link[node * SLOTS + e];
    total += rank[other] / degree[other];
  }
  next[node] = total;
}

__global__ void pull_columns(const int* degree, const int* link, const float* rank, float* next, int n) {
  const int node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node >= n) return;
  float total = 0.0f;
  for (int e = 0; e < degree[node]; e++) total += rank[link[e * n + node]];
  next[node] = total;
}

__global__ void eight_lanes(const int* degree, const int* link, const float* rank, float* next, int n) {
  const int node = (blockIdx.x * blockDim.x + threadIdx.x) / 8, lane = threadIdx.x % 8;
  const int count = node < n ? degree[node] : 0;
  float total = 0.0f;
  for (int e = lane; e < count; e += 8) total += rank[link[node * SLOTS + e]];
  for (int d = 4; d > 0; d /= 2) total += __shfl_down_sync(0xffffffff, total, d, 8);
  if (lane == 0 && node < n) next[node] = total;
}

__global__ void push(const int* degree, const int* link, const float* rank, float* next, int n) {
  const int node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node >= n) return;
  const int count = degree[node];
  const float share = rank[node] / count;
  for (int e = 0; e < count; e++) atomicAdd(&next[link[node * SLOTS + e]], share);
}
