// A vote, then a barrier that counts.
__global__ void count_positive(const int* x, int* counts) {
  const unsigned ballot = __ballot_sync(0xffu, x[threadIdx.x] > 3);
  const int count = __syncthreads_count(x[threadIdx.x + 8] > 3);
  if (threadIdx.x == 0) {
    counts[0] = __popc(ballot);
    counts[1] = count;
  }
}
