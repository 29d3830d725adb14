// Threads that write different bytes of one word do not race.
// launch: --grid 1 --block 4 --arg bytes=zeros(4)
// expect: {"errors": [], "buffers": {"bytes": [1, 2, 3, 4]}}
__global__ void mark(unsigned char* bytes) {
  bytes[threadIdx.x] = threadIdx.x + 1;
}
