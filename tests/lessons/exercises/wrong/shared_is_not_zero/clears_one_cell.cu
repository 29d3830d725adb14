__global__ void shares(const int* x, int* sums, int n) {
  __shared__ int tally[32];
  int t = threadIdx.x;
  if (t == 0) tally[0] = 0;
  for (int i = t; i < n; i += 32) tally[t] += x[i];
  sums[t] = tally[t];
}
