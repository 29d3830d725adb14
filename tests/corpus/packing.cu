// Moves that pack and unpack registers.
// launch: --grid 1 --block 65 --arg shorts=zeros(455) --arg words=zeros(325) --arg longs=zeros(195)
// launch: --grid 1 --block 32 --arg shorts=zeros(224) --arg words=zeros(160) --arg longs=zeros(96)

#include "operands.cuh"

__global__ void packing(u16* shorts, u32* words, u64* longs) {
  const u32 i = thread_in_grid();
  shorts += 7 * i;
  words += 5 * i;
  longs += 3 * i;
  const u32 a = operand32(i, 0), b = operand32(i, 1);
  const u16 low = a, high = b >> 16;
  const u64 x = operand64(i, 2);
  const double real = operand_double(i, 0);
  asm("mov.b32 %0, {%1, %2};" : "=r"(words[0]) : "h"(low), "h"(high));
  asm("mov.b32 {%0, %1}, %2;" : "=h"(shorts[0]), "=h"(shorts[1]) : "r"(a));
  asm("mov.b32 {_, %0}, %1;" : "=h"(shorts[2]) : "r"(b));
  asm("mov.b64 %0, {%1, %2};" : "=l"(longs[0]) : "r"(a), "r"(b));
  asm("mov.b64 %0, {%1, %2, %2, %1};" : "=l"(longs[1]) : "h"(low), "h"(high));
  asm("mov.b64 {%0, %1}, %2;" : "=r"(words[1]), "=r"(words[2]) : "l"(x));
  asm("mov.b64 {%0, %1, %2, %3}, %4;"
      : "=h"(shorts[3]), "=h"(shorts[4]), "=h"(shorts[5]), "=h"(shorts[6])
      : "l"(x));
  words[3] = __double2hiint(real);
  words[4] = __double2loint(real);
  longs[2] = __double_as_longlong(__hiloint2double(a, b));
}
