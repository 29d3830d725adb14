// It fits in 64 bits.
// launch: --grid 1 --block 1 --arg x=fill(4,1000000000) --arg total=uninit(1)
// expect: {"errors": [], "buffers": {"total": [4000000000]}}
__global__ void add(const int* x, long long* total) {
  long long sum = 0;
  for (int k = 0; k < 4; ++k) sum += x[k];
  *total = sum;
}
