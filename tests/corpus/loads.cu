// Loads of every width and sign, vectors, and cache hints.
// launch: --grid 1 --block 65 --arg scratch=zeros(65) --arg shorts=zeros(1040) --arg words=zeros(1170) --arg longs=zeros(455)
// launch: --grid 1 --block 32 --arg scratch=zeros(32) --arg shorts=zeros(512) --arg words=zeros(576) --arg longs=zeros(224)

#include "operands.cuh"

__global__ void loads(ulonglong2* scratch, u16* shorts, u32* words, u64* longs) {
  const u32 i = thread_in_grid();
  shorts += 16 * i;
  words += 18 * i;
  longs += 7 * i;
  scratch[i] = make_ulonglong2(scramble(i), scramble(i + 1000));
  const ulonglong2* p = scratch + i;
  const u64 global = __cvta_generic_to_global(p);
  asm volatile("ld.s8 %0, [%1];" : "=r"(words[0]) : "l"(p) : "memory");
  asm volatile("ld.u8 %0, [%1];" : "=r"(words[1]) : "l"(p) : "memory");
  asm volatile("ld.s16 %0, [%1];" : "=r"(words[2]) : "l"(p) : "memory");
  asm volatile("ld.u16 %0, [%1];" : "=r"(words[3]) : "l"(p) : "memory");
  asm volatile("ld.b32 %0, [%1];" : "=r"(words[4]) : "l"(p) : "memory");
  asm volatile("ld.s8 %0, [%1];" : "=h"(shorts[0]) : "l"(p) : "memory");
  asm volatile("ld.u8 %0, [%1];" : "=h"(shorts[1]) : "l"(p) : "memory");
  asm volatile("ld.b16 %0, [%1];" : "=h"(shorts[2]) : "l"(p) : "memory");
  asm volatile("ld.s8 %0, [%1];" : "=l"(longs[0]) : "l"(p) : "memory");
  asm volatile("ld.s16 %0, [%1];" : "=l"(longs[1]) : "l"(p) : "memory");
  asm volatile("ld.s32 %0, [%1];" : "=l"(longs[2]) : "l"(p) : "memory");
  asm volatile("ld.u32 %0, [%1];" : "=l"(longs[3]) : "l"(p) : "memory");
  asm volatile("ld.b64 %0, [%1];" : "=l"(longs[4]) : "l"(p) : "memory");
  asm volatile("ld.v2.u8 {%0, %1}, [%2];" : "=h"(shorts[3]), "=h"(shorts[4]) : "l"(p) : "memory");
  asm volatile("ld.v2.u16 {%0, %1}, [%2];" : "=h"(shorts[5]), "=h"(shorts[6]) : "l"(p) : "memory");
  asm volatile("ld.v4.s8 {%0, %1, %2, %3}, [%4];"
               : "=h"(shorts[7]), "=h"(shorts[8]), "=h"(shorts[9]), "=h"(shorts[10])
               : "l"(p)
               : "memory");
  asm volatile("ld.v4.u16 {%0, %1, %2, %3}, [%4];"
               : "=h"(shorts[11]), "=h"(shorts[12]), "=h"(shorts[13]), "=h"(shorts[14])
               : "l"(p)
               : "memory");
  asm volatile("ld.v2.u32 {%0, %1}, [%2];" : "=r"(words[5]), "=r"(words[6]) : "l"(p) : "memory");
  asm volatile("ld.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[7]), "=r"(words[8]), "=r"(words[9]), "=r"(words[10])
               : "l"(p)
               : "memory");
  asm volatile("ld.v2.u64 {%0, %1}, [%2];" : "=l"(longs[5]), "=l"(longs[6]) : "l"(p) : "memory");
  asm volatile("ld.global.u32 %0, [%1];" : "=r"(words[11]) : "l"(global) : "memory");
  asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(words[12]) : "l"(global) : "memory");
  asm volatile("ld.global.cg.u32 %0, [%1];" : "=r"(words[13]) : "l"(global) : "memory");
  asm volatile("ld.global.cs.u32 %0, [%1];" : "=r"(words[14]) : "l"(global) : "memory");
  asm volatile("ld.global.lu.u32 %0, [%1];" : "=r"(words[15]) : "l"(global) : "memory");
  asm volatile("ld.global.cv.u32 %0, [%1];" : "=r"(words[16]) : "l"(global) : "memory");
  asm volatile("ld.global.u32 %0, [%1+12];" : "=r"(words[17]) : "l"(global) : "memory");
  asm volatile("ld.u16 %0, [%1+-2];" : "=h"(shorts[15]) : "l"(p + 1) : "memory");
}
