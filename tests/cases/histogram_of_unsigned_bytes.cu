// Each byte is made unsigned before it chooses a bin.
// launch: --grid 1 --block 4 --arg text=[72,-61,-87,33] --arg bins=zeros(256)
// expect: {"errors": []}
__global__ void tally(const char* text, int* bins) {
  const int bin = (unsigned char)text[threadIdx.x];
  atomicAdd(&bins[bin], 1);
}
