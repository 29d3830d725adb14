// A sum through an index that names an element twice.
// launch: --grid 1 --block 1 --arg at=[0,2,2,1] --arg x=iota(4) --arg total=uninit(1) --arg n=4
// expect: {"errors": []}
__global__ void gather(const int* at, const float* x, float* total, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += x[at[k]];
  *total = sum;
}
