// The index wraps round.
// launch: --grid 1 --block 8 --arg y=uninit(8)
// expect: {"errors": [], "buffers": {"y": [1, 3, 5, 7, 9, 11, 13, 7]}}
__global__ void rotate(int* y) {
  __shared__ int first[8], second[8];
  const int t = threadIdx.x;
  first[t] = second[t] = t;
  __syncthreads();
  y[t] = first[(t + 1) % 8] + second[t];
}
