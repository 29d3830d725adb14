// A char is signed, so a byte above 127 chooses a bin below 0.
// launch: --grid 1 --block 4 --arg text=[72,-61,-87,33] --arg bins=zeros(256)
// twin: histogram_of_unsigned_bytes
// expect: {"errors": ["out-of-bounds"], "says": ["the byte 195 becomes -61", "unsigned char"]}
__global__ void tally(const char* text, int* bins) {
  const int bin = text[threadIdx.x];
  atomicAdd(&bins[bin], 1);
}
