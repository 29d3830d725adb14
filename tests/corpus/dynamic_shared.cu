// Dynamic shared memory carved into two arrays, beside a static one.
// launch: --grid 2 --block 1 --shared 12 --arg x=random(2,15) --arg y=zeros(2)
// launch: --grid 2 --block 7 --shared 84 --arg x=random(14,15) --arg y=zeros(14)
// launch: --grid 1 --block 32 --shared 384 --arg x=random(32,15) --arg y=zeros(32)
// launch: --grid 1 --block 65 --shared 780 --arg x=random(65,15) --arg y=zeros(65)
// launch: --grid 1 --block 128 --shared 1536 --arg x=random(128,15) --arg y=zeros(128)

__global__ void dynamic_shared(const int* x, double* y) {
  extern __shared__ double thirds[];
  __shared__ int first;
  int* squares = reinterpret_cast<int*>(thirds + blockDim.x);
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  thirds[t] = x[i] / 3.0;
  squares[t] = x[i] * x[i];
  if (t == 0) first = x[i];
  __syncthreads();
  y[i] = thirds[blockDim.x - 1 - t] + squares[(t + 1) % blockDim.x] + first;
}
