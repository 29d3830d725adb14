// Chains of additions, subtractions and multiplies that pass a carry on.
// launch: --grid 3 --block 65 --arg words=zeros(2340) --arg longs=zeros(2340)
// launch: --grid 1 --block 32 --arg words=zeros(384) --arg longs=zeros(384)

#include "operands.cuh"

__global__ void carries(u32* words, u64* longs) {
  const u32 i = thread_in_grid();
  words += 12 * i;
  longs += 12 * i;
  const u32 a = operand32(i, 0), b = operand32(i, 1), c = operand32(i, 2);
  const u64 x = operand64(i, 0), y = operand64(i, 1), z = operand64(i, 2);
  asm("add.cc.u32 %0, %3, %4; addc.cc.u32 %1, %4, %5; addc.u32 %2, 0, 0;"
      : "=&r"(words[0]), "=&r"(words[1]), "=&r"(words[2])
      : "r"(a), "r"(b), "r"(c));
  asm("sub.cc.u32 %0, %3, %4; subc.cc.u32 %1, %4, %5; subc.u32 %2, 0, 0;"
      : "=&r"(words[3]), "=&r"(words[4]), "=&r"(words[5])
      : "r"(a), "r"(b), "r"(c));
  asm("mad.lo.cc.u32 %0, %3, %4, %5; madc.hi.cc.u32 %1, %3, %4, %5; madc.lo.u32 %2, %3, %5, 0;"
      : "=&r"(words[6]), "=&r"(words[7]), "=&r"(words[8])
      : "r"(a), "r"(b), "r"(c));
  asm("mad.hi.cc.s32 %0, %3, %4, %5; madc.lo.cc.s32 %1, %3, %4, %5; madc.hi.s32 %2, %3, %5, 0;"
      : "=&r"(words[9]), "=&r"(words[10]), "=&r"(words[11])
      : "r"(a), "r"(b), "r"(c));
  asm("add.cc.u64 %0, %3, %4; addc.cc.u64 %1, %4, %5; addc.u64 %2, 0, 0;"
      : "=&l"(longs[0]), "=&l"(longs[1]), "=&l"(longs[2])
      : "l"(x), "l"(y), "l"(z));
  asm("sub.cc.u64 %0, %3, %4; subc.cc.u64 %1, %4, %5; subc.u64 %2, 0, 0;"
      : "=&l"(longs[3]), "=&l"(longs[4]), "=&l"(longs[5])
      : "l"(x), "l"(y), "l"(z));
  asm("mad.lo.cc.u64 %0, %3, %4, %5; madc.hi.cc.u64 %1, %3, %4, %5; madc.lo.u64 %2, %3, %5, 0;"
      : "=&l"(longs[6]), "=&l"(longs[7]), "=&l"(longs[8])
      : "l"(x), "l"(y), "l"(z));
  asm("mad.hi.cc.s64 %0, %3, %4, %5; madc.lo.cc.s64 %1, %3, %4, %5; madc.hi.s64 %2, %3, %5, 0;"
      : "=&l"(longs[9]), "=&l"(longs[10]), "=&l"(longs[11])
      : "l"(x), "l"(y), "l"(z));
}
