// The largest difference between two arrays of ints.
//> all: --arg n=6291456 --arg a=between(6291456,0,999,1) --arg b=between(6291456,0,999,2) --arg out=zeros(1)
//> global_atomic: --grid 24576 --block 256
//> shared_atomic: --grid 24576 --block 256
//> modulo_tree: --grid 6144 --block 1024
//> shuffles: --grid 24576 --block 256
//> wide_loop: --grid 528 --block 256
__global__ void global_atomic(const int* a, const int* b, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicMax(out, abs(a[i] - b[i]));
}

__global__ void shared_atomic(const int* a, const int* b, int* out, int n) {
  __shared__ int best;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) best = 0;
  __syncthreads();
  if (i < n) atomicMax(&best, abs(a[i] - b[i]));
  __syncthreads();
  if (threadIdx.x == 0) atomicMax(out, best);
}

__global__ void modulo_tree(const int* a, const int* b, int* out, int n) {
  __shared__ int best[1024];
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  best[t] = i < n ? abs(a[i] - b[i]) : 0;
  __syncthreads();
  for (int s = 1; s < blockDim.x; s *= 2) {
    if (t % (2 * s) == 0) best[t] = max(best[t], best[t + s]);
    __syncthreads();
  }
  if (t == 0) atomicMax(out, best[0]);
}

__device__ void hand_in(int best, int* out) {
  for (int d = 16; d > 0; d /= 2) best = max(best, __shfl_xor_sync(0xffffffff, best, d));
  if (threadIdx.x % 32 == 0) atomicMax(out, best);
}

__global__ void shuffles(const int* a, const int* b, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  hand_in(i < n ? abs(a[i] - b[i]) : 0, out);
}

__global__ void wide_loop(const int* a, const int* b, int* out, int n) {
  int best = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n / 4; i += blockDim.x * gridDim.x) {
    const int4 p = reinterpret_cast<const int4*>(a)[i], q = reinterpret_cast<const int4*>(b)[i];
    best = max(best, max(max(abs(p.x - q.x), abs(p.y - q.y)), max(abs(p.z - q.z), abs(p.w - q.w))));
  }
  hand_in(best, out);
}
