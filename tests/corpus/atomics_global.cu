// Every thread updates the same global cells, at each scope.
// launch: --grid 1 --block 1 --arg x=random(1,1) --arg ints=zeros(8) --arg counts=zeros(3) --arg wide=zeros(2) --arg single=zeros(1) --arg twice=zeros(1)
// launch: --grid 3 --block 7 --arg x=random(21,1) --arg ints=zeros(8) --arg counts=zeros(3) --arg wide=zeros(2) --arg single=zeros(1) --arg twice=zeros(1)
// launch: --grid 2 --block 65 --arg x=random(130,1) --arg ints=zeros(8) --arg counts=zeros(3) --arg wide=zeros(2) --arg single=zeros(1) --arg twice=zeros(1)
// launch: --grid 1 --block 128 --arg x=random(128,1) --arg ints=zeros(8) --arg counts=zeros(3) --arg wide=zeros(2) --arg single=zeros(1) --arg twice=zeros(1)
// order-dependent

__global__ void atomics_global(const int* x, int* ints, unsigned* counts, unsigned long long* wide,
                               float* single, double* twice) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int value = x[i] - 4;
  atomicAdd(&ints[0], value);
  atomicSub(&ints[1], value);
  atomicMin(&ints[2], value * i);
  atomicMax_system(&ints[3], value * i);
  atomicOr(&ints[4], 1 << i % 31);
  atomicXor(&ints[5], value * 1001);
  atomicAdd_system(&ints[6], 2);
  atomicExch(&ints[7], 5);
  atomicInc(&counts[0], 10);
  atomicDec(&counts[1], 10);
  atomicCAS(&counts[2], 0, 7);
  atomicAdd(&wide[0], 0xffffffffull * x[i]);
  atomicMax(&wide[1], 1ull << i % 60);
  atomicAdd(single, value * 0.25f);
  atomicAdd(twice, value * 0.125);
}
