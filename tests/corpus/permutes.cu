// Byte permutes, funnel shifts and three-input logic.
// launch: --grid 1 --block 65 --arg words=zeros(1040)
// launch: --grid 1 --block 1 --arg words=zeros(16)

#include "operands.cuh"

__global__ void permutes(u32* words) {
  const u32 i = thread_in_grid();
  words += 16 * i;
  const u32 a = scramble(i) >> 32, b = scramble(i + 500) >> 32,
            c = i < 12 ? operand32(i, 0) : scramble(i + 1000) >> 32;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(words[0]) : "r"(a), "r"(b), "r"(c));
  asm("prmt.b32.f4e %0, %1, %2, %3;" : "=r"(words[1]) : "r"(a), "r"(b), "r"(c));
  asm("prmt.b32.b4e %0, %1, %2, %3;" : "=r"(words[2]) : "r"(a), "r"(b), "r"(c));
  asm("prmt.b32.rc8 %0, %1, %2, %3;" : "=r"(words[3]) : "r"(a), "r"(b), "r"(c));
  asm("prmt.b32.ecl %0, %1, %2, %3;" : "=r"(words[4]) : "r"(a), "r"(b), "r"(c));
  asm("prmt.b32.ecr %0, %1, %2, %3;" : "=r"(words[5]) : "r"(a), "r"(b), "r"(c));
  asm("prmt.b32.rc16 %0, %1, %2, %3;" : "=r"(words[6]) : "r"(a), "r"(b), "r"(c));
  asm("shf.l.wrap.b32 %0, %1, %2, %3;" : "=r"(words[7]) : "r"(a), "r"(b), "r"(c));
  asm("shf.l.clamp.b32 %0, %1, %2, %3;" : "=r"(words[8]) : "r"(a), "r"(b), "r"(c));
  asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(words[9]) : "r"(a), "r"(b), "r"(c));
  asm("shf.r.clamp.b32 %0, %1, %2, %3;" : "=r"(words[10]) : "r"(a), "r"(b), "r"(c));
  asm("lop3.b32 %0, %1, %2, %3, 0x96;" : "=r"(words[11]) : "r"(a), "r"(b), "r"(c));
  asm("lop3.b32 %0, %1, %2, %3, 0xe8;" : "=r"(words[12]) : "r"(a), "r"(b), "r"(c));
  asm("lop3.b32 %0, %1, %2, %3, 0xca;" : "=r"(words[13]) : "r"(a), "r"(b), "r"(c));
  asm("lop3.b32 %0, %1, %2, %3, 0x01;" : "=r"(words[14]) : "r"(a), "r"(b), "r"(c));
  words[15] = __byte_perm(a, b, c);
}
