// atomicOr sets a bit safely.
// launch: --grid 1 --block 8 --arg flags=zeros(1)
// expect: {"errors": [], "buffers": {"flags": [255]}}
__global__ void mark(unsigned* flags) {
  atomicOr(flags, 1u << threadIdx.x);
}
