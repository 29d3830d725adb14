__global__ void shares(const int* x, int* sums, int n) {
  __shared__ int tally[32];
  int t = threadIdx.x;
  for (int i = t; i < n; i += 32) tally[t] += x[i];
  sums[t] = tally[t];
}
