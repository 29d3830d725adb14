// A running sum ends the search, so the tail is never read.
// launch: --grid 1 --block 1 --arg x=[3,1,4,1,5,9] --arg n=6 --arg total=uninit(1)
// expect: {"errors": [], "buffers": {"total": [8]}}
__global__ void add(const int* x, int n, int* total) {
  int sum = 0;
  for (int i = 0; i < n; ++i) {
    sum += x[i];
    if (sum > 7) break;
  }
  *total = sum;
}
