// Marks which of the n numbers from `first` on are prime, by trial division. `first` is even, and above 2.
//> all: --arg n=1048576 --arg first=2097152 --arg out=zeros(1048576) --grid 8192 --block 128
//> every_divisor:
//> longs: --kernel stop_early<size_t>
//> ints: --kernel stop_early<unsigned>
//> warp_each: --grid 131072
__global__ void every_divisor(int* out, int first, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int number = first + i, root = sqrtf(number) + 1;
  int prime = 1;
  for (int d = 2; d <= root; d++)
    if (number % d == 0) prime = 0;
  out[i] = prime;
}

template <class T>
__global__ void stop_early(int* out, int first, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const T number = T(first) + i;
  bool prime = number % 2 != 0;
  for (T d = 3; prime && d * d <= number; d += 2) prime = number % d != 0;
  out[i] = prime;
}

__global__ void warp_each(int* out, int first, int n) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 2 + 1, lane = threadIdx.x % 32;
  if (i >= n) return;
  const unsigned number = first + i;
  bool divided = false;
  for (unsigned d = 3; !divided && d * d <= number; d += 64) {
    const unsigned mine = d + 2 * lane;
    divided = __any_sync(0xffffffff, mine < number && number % mine == 0);
  }
  if (lane == 0) out[i] = !divided;
}
