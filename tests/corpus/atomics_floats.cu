// Atomic additions of floats, doubles and half pairs, with no contention: global memory flushes float denormals.
// launch: --grid 4 --block 65 --arg words=zeros(520) --arg floats=zeros(1300) --arg doubles=zeros(1040)
// launch: --grid 1 --block 32 --arg words=zeros(64) --arg floats=zeros(160) --arg doubles=zeros(128)

#include "operands.cuh"

__global__ void atomics_floats(u32* words, float* floats, double* doubles) {
  const u32 i = thread_in_grid();
  words += 2 * i;
  floats += 5 * i;
  doubles += 4 * i;
  const float a = operand_float(i, 0), b = operand_float(i, 1);
  const double x = operand_double(i, 0), y = operand_double(i, 1);
  const u32 t = thread_in_block();
  __shared__ float shared_floats[128];
  __shared__ double shared_doubles[128];
  floats[0] = shared_floats[t] = a;
  doubles[0] = shared_doubles[t] = x;
  floats[1] = atomicAdd(floats, b);
  doubles[1] = atomicAdd(doubles, y);
  floats[2] = atomicAdd(shared_floats + t, b);
  doubles[2] = atomicAdd(shared_doubles + t, y);
  floats[3] = atomicExch(shared_floats + t, b);
  doubles[3] = shared_doubles[t];
  floats[4] = a;
  asm volatile("red.add.f32 [%0], %1;" : : "l"(floats + 4), "f"(b) : "memory");
  words[0] = operand_half(i, 0) | operand_half(i + 196, 0) << 16;
  asm volatile("atom.add.noftz.f16x2 %0, [%1], %2;"
               : "=r"(words[1])
               : "l"(words), "r"(operand_half(i, 1) | 0x3c000000u)
               : "memory");
}
