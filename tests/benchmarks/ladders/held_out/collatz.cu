// How many Collatz steps take each of 1 to n down to 1, up to a limit.
//> all: --arg n=2097152 --arg limit=1000 --arg out=zeros(2097152) --grid 8192 --block 256
//> in_doubles:
//> branches:
//> one_thread_blocks: --kernel branches --grid 2097152 --block 1
//> skip_zeros:
__global__ void in_doubles(int* out, int n, int limit) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int steps = 0;
  for (double x = i + 1; x != 1.0 && steps < limit; steps++) x = floor(x / 2) * 2 == x ? x / 2 : 3 * x + 1;
  out[i] = steps;
}

__global__ void branches(int* out, int n, int limit) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int steps = 0;
  for (long long x = i + 1; x != 1 && steps < limit; steps++) {
    if (x % 2 == 0) x /= 2;
    else x = 3 * x + 1;
  }
  out[i] = steps;
}

__global__ void skip_zeros(int* out, int n, int limit) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int steps = __ffs(i + 1) - 1;
  unsigned long long x = (i + 1) >> steps;
  while (x > 1 && steps < limit) {
    x = 3 * x + 1;
    const int zeros = __ffsll(x) - 1;
    x >>= zeros;
    steps += 1 + zeros;
  }
  out[i] = min(steps, limit);
}
