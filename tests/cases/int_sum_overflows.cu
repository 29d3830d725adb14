// The sum passes 2^31.
// launch: --grid 1 --block 1 --arg x=fill(4,1000000000) --arg total=uninit(1)
// twin: sum_in_long_long
// expect: {"errors": [], "others": ["integer-overflow"], "says": ["2000000000 + 1000000000"]}
__global__ void add(const int* x, long long* total) {
  int sum = 0;
  for (int k = 0; k < 4; ++k) sum += x[k];
  *total = sum;
}
