// Stores of every width, vectors, and cache hints, each read back whole.
// launch: --grid 1 --block 65 --arg scratch=zeros(65) --arg longs=zeros(715)
// launch: --grid 2,2 --block 4,3 --arg scratch=zeros(48) --arg longs=zeros(528)

#include "operands.cuh"

__global__ void stores(ulonglong2* scratch, u64* longs) {
  const u32 i = thread_in_grid();
  longs += 11 * i;
  const u32 a = operand32(i, 0), b = operand32(i, 1), c = operand32(i, 2);
  const u16 m = a, n = b;
  const u64 x = scramble(i);
  ulonglong2* p = scratch + i;
  const u64 global = __cvta_generic_to_global(p);
  asm volatile("st.v2.u64 [%0], {%1, %1};" : : "l"(p), "l"(x) : "memory");
  longs[0] = p->x ^ p->y * 3;
  asm volatile("st.u8 [%0+3], %1;" : : "l"(p), "r"(a) : "memory");
  longs[1] = p->x ^ p->y * 3;
  asm volatile("st.s16 [%0+6], %1;" : : "l"(p), "r"(b) : "memory");
  longs[2] = p->x ^ p->y * 3;
  asm volatile("st.u32 [%0+8], %1;" : : "l"(p), "l"(x) : "memory");
  longs[3] = p->x ^ p->y * 3;
  asm volatile("st.v2.u8 [%0+2], {%1, %2};" : : "l"(p), "h"(m), "h"(n) : "memory");
  longs[4] = p->x ^ p->y * 3;
  asm volatile("st.v4.u8 [%0+12], {%1, %2, %2, %1};" : : "l"(p), "h"(m), "h"(n) : "memory");
  longs[5] = p->x ^ p->y * 3;
  asm volatile("st.v4.u16 [%0], {%1, %2, %1, 5};" : : "l"(p), "h"(m), "h"(n) : "memory");
  longs[6] = p->x ^ p->y * 3;
  asm volatile("st.v4.u32 [%0], {%1, %2, %3, %1};" : : "l"(p), "r"(a), "r"(b), "r"(c) : "memory");
  longs[7] = p->x ^ p->y * 3;
  asm volatile("st.global.cg.v2.u32 [%0+8], {%1, %2};" : : "l"(global), "r"(c), "r"(a) : "memory");
  longs[8] = p->x ^ p->y * 3;
  asm volatile("st.global.wt.u64 [%0], %1;" : : "l"(global), "l"(x) : "memory");
  longs[9] = p->x ^ p->y * 3;
  asm volatile("st.global.cs.u32 [%0+4], %1;" : : "l"(global), "r"(i) : "memory");
  longs[10] = p->x ^ p->y * 3;
}
