// Structs, a local array, a variable whose address is taken, and accesses wider and narrower than a cell.
struct Pair {
  float weight;
  int count;
};

__device__ void bump(int& value) { value += 10; }

__global__ void mixed_memory(const int* x, int* y, Pair* pairs) {
  const int t = threadIdx.x;
  int own[2];
  own[t % 2] = x[t];
  own[1 - t % 2] = t;
  int kept = own[0];
  bump(kept);
  if (t % 3 == 1) {
    const int* from = &x[t];
    pairs[t].weight = *from * 0.5f;
  } else {
    pairs[t].count = kept;
  }
  if (t == 0) reinterpret_cast<int4*>(y)[0] = reinterpret_cast<const int4*>(x)[1];
  if (t >= 4) reinterpret_cast<char*>(y)[16 + t - 4] = t;
}
