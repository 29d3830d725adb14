// Explicit shared, constant and local accesses, and tests of a pointer's space.
// launch: --grid 2 --block 7 --arg words=zeros(168)
// launch: --grid 1 --block 128 --arg words=zeros(1536)

#include "operands.cuh"

__constant__ u32 primes[4] = {2, 3, 5, 7};

__global__ void address_spaces(u32* words) {
  const u32 i = thread_in_grid();
  words += 12 * i;
  __shared__ alignas(16) u32 cells[128 * 4];
  u32 own[2] = {i, 2 * i};
  const u32 t = thread_in_block();
  const u32 address = __cvta_generic_to_shared(cells + 4 * t);
  asm volatile("st.shared.v4.u32 [%0], {%1, %2, %1, %2};" : : "r"(address), "r"(i), "r"(~i) : "memory");
  asm volatile("st.shared.u8 [%0+9], %1;" : : "r"(address), "r"(i + 100) : "memory");
  asm volatile("ld.shared.v2.u32 {%0, %1}, [%2];" : "=r"(words[0]), "=r"(words[1]) : "r"(address) : "memory");
  asm volatile("ld.volatile.shared.s16 %0, [%1+8];" : "=r"(words[2]) : "r"(address) : "memory");
  asm volatile("atom.shared.add.u32 %0, [%1+12], 5;" : "=r"(words[3]) : "r"(address) : "memory");
  words[4] = static_cast<u32*>(__cvta_shared_to_generic(address))[3];
  asm volatile("ld.const.u32 %0, [%1];"
               : "=r"(words[5])
               : "l"(__cvta_generic_to_constant(primes + i % 4))
               : "memory");
  asm volatile("ld.local.u32 %0, [%1];"
               : "=r"(words[6])
               : "l"(__cvta_generic_to_local(own + i % 2))
               : "memory");
  const u32* choices[] = {words, cells + 4 * t, primes, own};
  const u32* any = choices[i % 4];
  words[7] = __isGlobal(any);
  words[8] = __isShared(any);
  words[9] = __isConstant(any);
  words[10] = __isLocal(any);
  words[11] = *any;
}
