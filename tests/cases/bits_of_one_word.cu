// Different bits of one word are still one cell.
// launch: --grid 1 --block 8 --arg flags=zeros(1)
// twin: bits_set_atomically
// expect: {"errors": ["race"], "says": ["atomic"]}
__global__ void mark(unsigned* flags) {
  *flags |= 1u << threadIdx.x;
}
