// Keeps the positive numbers, in any order, and counts them.
//> all: --arg x=between(2^23,-50,50) --arg kept=zeros(2^23) --arg out=zeros(1)
//> global_counter: --grid 2^15 --block 256
//> shared_counter: --grid 2^14 --block 512
//> ballots: --grid 2^11 --block 256
__global__ void global_counter(const int* x, int* kept, int* out) {
  const int value = x[blockIdx.x * blockDim.x + threadIdx.x];
  if (value > 0) kept[atomicAdd(out, 1)] = value;
}

__global__ void shared_counter(const int* x, int* kept, int* out) {
  __shared__ int count, base;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  const int value = x[blockIdx.x * blockDim.x + threadIdx.x];
  int place = 0;
  if (value > 0) place = atomicAdd(&count, 1);
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(out, count);
  __syncthreads();
  if (value > 0) kept[base + place] = value;
}

__global__ void ballots(const int* x, int* kept, int* out) {
  const int lane = threadIdx.x % 32, first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 512 + lane;
  int count = 0, base = 0;
  for (int k = 0; k < 16; k++) count += __popc(__ballot_sync(0xffffffff, x[first + 32 * k] > 0));
  if (lane == 0) base = atomicAdd(out, count);
  base = __shfl_sync(0xffffffff, base, 0);
  for (int k = 0; k < 16; k++) {
    const int value = x[first + 32 * k];
    const unsigned votes = __ballot_sync(0xffffffff, value > 0);
    if (value > 0) kept[base + __popc(votes & ((1u << lane) - 1))] = value;
    base += __popc(votes);
  }
}
