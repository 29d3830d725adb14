// The compiler spells this division out, so PTX has no instruction for it.
// launch: --block 2 --arg m=[7,0] --arg y=uninit(2)
// expect: {"errors": ["division-by-zero"], "says": ["Thread 1 divides"]}
__global__ void square(const unsigned long long* m, unsigned long long* y) {
  const unsigned __int128 large = m[0] << 60;
  y[threadIdx.x] = large * large % m[threadIdx.x];
}
