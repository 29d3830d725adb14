// Each of n walkers follows 64 links.
//> all: --arg n=2^15 --arg hops=64 --arg next=between(2^24,0,2^24-1) --arg out=zeros(2^15)
//> full_grid: --kernel one_at_a_time --grid 256 --block 128
//> eight_warps: --kernel one_at_a_time --grid 8 --block 32
//> four_at_a_time: --grid 8 --block 32
__global__ void one_at_a_time(const int* next, int* out, int n, int hops) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    int at = i;
    for (int hop = 0; hop < hops; ++hop) at = next[at];
    out[i] = at;
  }
}

__global__ void four_at_a_time(const int* next, int* out, int n, int hops) {
  for (int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x); i < n; i += 4 * gridDim.x * blockDim.x) {
    int at[4] = {i, i + 1, i + 2, i + 3};
    for (int hop = 0; hop < hops; ++hop)
      for (int k = 0; k < 4; ++k) at[k] = next[at[k]];
    for (int k = 0; k < 4; ++k) out[i + k] = at[k];
  }
}
