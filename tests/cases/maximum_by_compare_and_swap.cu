// The usual loop for a float maximum.
// launch: --grid 1 --block 8 --arg x=iota(8,1) --arg best=zeros(1)
// expect: {"errors": [], "buffers": {"best": [8]}}
__global__ void largest(const float* x, float* best) {
  const float v = x[threadIdx.x];
  int* bits = reinterpret_cast<int*>(best);
  int old = *bits, assumed;
  do {
    assumed = old;
    old = atomicCAS(bits, assumed, __float_as_int(fmaxf(v, __int_as_float(assumed))));
  } while (old != assumed);
}
