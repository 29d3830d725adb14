// Makes n hops through a table in one memory space.
enum {in_register, local, shared, constant, read_only, global};
__constant__ unsigned in_constant[16];

__global__ void pointer_chase(const unsigned* next, int n,
                              unsigned* end) {
  __shared__ unsigned in_shared[16];
  unsigned in_local[16];
  for (int k = 0; k < 16; ++k) {
    if (SPACE == local) in_local[k] = next[k];
    if (SPACE == shared) in_shared[k] = next[k];
  }

  unsigned at = threadIdx.x;
  for (int hop = 0; hop < n; ++hop) {
    if (SPACE == in_register) at = at * at + 1;
    if (SPACE == local) at = in_local[at];
    if (SPACE == shared) at = in_shared[at];
    if (SPACE == constant) at = in_constant[at];
    if (SPACE == read_only) at = __ldg(&next[at]);
    if (SPACE == global) at = next[at];
  }
  *end = at;
}
