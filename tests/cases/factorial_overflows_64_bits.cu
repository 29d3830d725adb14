// 21! does not fit in a long long.
// launch: --grid 1 --block 1 --arg n=21 --arg y=uninit(1)
// expect: {"errors": [], "others": ["integer-overflow"], "says": ["64 bits"]}
__global__ void factorial(int n, long long* y) {
  long long product = 1;
  for (int k = 2; k <= n; ++k) product *= k;
  *y = product;
}
