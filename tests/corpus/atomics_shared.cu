// Every thread of a block updates the same shared cells.
// launch: --grid 2 --block 1 --arg x=random(2,2) --arg out=zeros(16)
// launch: --grid 2 --block 7 --arg x=random(14,2) --arg out=zeros(16)
// launch: --grid 1 --block 32 --arg x=random(32,2) --arg out=zeros(8)
// launch: --grid 2 --block 65 --arg x=random(130,2) --arg out=zeros(16)
// order-dependent

__global__ void atomics_shared(const int* x, long long* out) {
  __shared__ int ints[5];
  __shared__ unsigned long long wide;
  __shared__ float single;
  __shared__ double twice;
  const int value = x[blockIdx.x * blockDim.x + threadIdx.x] - 4;
  if (threadIdx.x == 0) {
    for (int k = 0; k < 5; ++k) ints[k] = -1;
    wide = 0;
    single = 0;
    twice = 0;
  }
  __syncthreads();
  atomicAdd_block(&ints[0], value);
  atomicMin_block(&ints[1], value);
  atomicMax(&ints[2], value);
  atomicAnd(&ints[3], ~(16 << (value + 4)));
  atomicXor_block(&ints[4], value);
  atomicAdd(&wide, 0x80000001ull);
  atomicAdd_block(&single, value);
  atomicAdd(&twice, value);
  __syncthreads();
  if (threadIdx.x != 0) return;
  out += 8 * blockIdx.x;
  for (int k = 0; k < 5; ++k) out[k] = ints[k];
  out[5] = wide;
  out[6] = single;
  out[7] = twice;
}
