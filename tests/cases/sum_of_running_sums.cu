// A checksum adds each running sum on purpose.
// launch: --grid 1 --block 1 --arg x=ones(4) --arg check=uninit(1)
// expect: {"errors": [], "buffers": {"check": [10]}}
__global__ void fletcher(const int* x, int* check) {
  int low = 0, high = 0;
  for (int k = 0; k < 4; ++k) {
    low += x[k];
    high += low;
  }
  *check = high;
}
