// A wide write covers the byte of another thread.
// launch: --grid 1 --block 4 --arg bytes=zeros(4)
// twin: neighbouring_bytes
// expect: {"errors": ["race"], "says": ["bytes["]}
__global__ void mark(unsigned char* bytes) {
  if (threadIdx.x == 0) *reinterpret_cast<unsigned*>(bytes) = 0;
  bytes[threadIdx.x] = threadIdx.x + 1;
}
