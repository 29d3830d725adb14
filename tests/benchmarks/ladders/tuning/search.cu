// Finds where each key belongs in a sorted table.
//> all: --arg size=2^23 --arg n=2^19 --arg table=iota(2^23,0,3) --arg keys=between(2^19,0,3*2^23-3) --arg out=zeros(2^19)
//> binary: --grid 2048 --block 256
//> four_blocks: --kernel binary --grid 4 --block 256
//> top_in_shared: --grid 256 --block 256
//> warp_a_key: --grid 2^16 --block 256
__device__ int lower_bound(const int* table, int low, int high, int key) {
  while (low < high) {
    const int middle = (low + high) / 2;
    if (table[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

__global__ void binary(const int* table, int size, const int* keys, int* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = lower_bound(table, 0, size, keys[i]);
}

__global__ void top_in_shared(const int* table, int size, const int* keys, int* out, int n) {
  __shared__ int lasts[1024];
  const int part = size / 1024;
  for (int k = threadIdx.x; k < 1024; k += blockDim.x) lasts[k] = table[(k + 1) * part - 1];
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    const int k = lower_bound(lasts, 0, 1023, keys[i]);
    out[i] = lower_bound(table, k * part, (k + 1) * part, keys[i]);
  }
}

__global__ void warp_a_key(const int* table, int size, const int* keys, int* out, int n) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (i >= n) return;
  const int key = keys[i];
  int low = 0;
  for (int span = size; span > 1;) {
    span = (span + 31) / 32;
    const int probe = low + (lane + 1) * span - 1;
    low += span * __popc(__ballot_sync(0xffffffff, probe < size && table[probe] < key));
  }
  if (lane == 0) out[i] = low;
}
