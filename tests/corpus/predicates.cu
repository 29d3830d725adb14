// Predicate logic, guarded instructions and selections.
// launch: --grid 3 --block 65 --arg words=zeros(2535) --arg longs=zeros(195) --arg doubles=zeros(195)
// launch: --grid 1,1,2 --block 3,2,2 --arg words=zeros(312) --arg longs=zeros(24) --arg doubles=zeros(24)

#include "operands.cuh"

__global__ void predicates(u32* words, u64* longs, double* doubles) {
  const u32 i = thread_in_grid();
  words += 13 * i;
  longs += i;
  doubles += i;
  const u32 a = operand32(i, 0), b = operand32(i, 1), c = operand32(i, 2);
  const float sign = operand_float(i, 0);
  const u64 x = operand64(i, 0), y = operand64(i, 1);
  const double real = i;
  asm("{ .reg .pred p, q; setp.lt.s32 p, %1, %2; setp.lt.u32 q, %2, %3; and.pred p, p, q; not.pred q, p; "
      "selp.b32 %0, %1, %3, q; }"
      : "=r"(words[0])
      : "r"(a), "r"(b), "r"(c));
  asm("{ .reg .pred p, q; setp.lt.s32 p, %1, %2; setp.lt.u32 q, %2, %3; or.pred p, p, q; not.pred q, p; "
      "selp.b32 %0, %1, %3, q; }"
      : "=r"(words[1])
      : "r"(a), "r"(b), "r"(c));
  asm("{ .reg .pred p, q; setp.lt.s32 p, %1, %2; setp.lt.u32 q, %2, %3; xor.pred p, p, q; not.pred q, p; "
      "selp.b32 %0, %1, %3, q; }"
      : "=r"(words[2])
      : "r"(a), "r"(b), "r"(c));
  asm("{ .reg .pred p, q, r; setp.ne.u32 r, %4, 0; setp.gt.and.s32 p|q, %2, %3, !r; selp.u32 %0, 1, 0, p; "
      "selp.u32 %1, 1, 0, q; }"
      : "=r"(words[3]), "=r"(words[4])
      : "r"(a), "r"(b), "r"(c));
  asm("{ .reg .pred p, q, r; setp.ne.u32 r, %4, 0; setp.gt.or.s32 p|q, %2, %3, !r; selp.u32 %0, 1, 0, p; "
      "selp.u32 %1, 1, 0, q; }"
      : "=r"(words[5]), "=r"(words[6])
      : "r"(a), "r"(b), "r"(c));
  asm("{ .reg .pred p, q, r; setp.ne.u32 r, %4, 0; setp.gt.xor.s32 p|q, %2, %3, !r; selp.u32 %0, 1, 0, p; "
      "selp.u32 %1, 1, 0, q; }"
      : "=r"(words[7]), "=r"(words[8])
      : "r"(a), "r"(b), "r"(c));
  asm("{ .reg .pred p; setp.gt.u32 p, %1, %2; mov.u32 %0, 9; @p add.u32 %0, %1, 1; @!p xor.b32 %0, %0, %2; }"
      : "=&r"(words[9])
      : "r"(a), "r"(b));
  asm("{ .reg .pred p, q; setp.eq.u32 p, %1, %2; mov.pred q, p; selp.f64 %0, %3, 0d3FE0000000000000, q; }"
      : "=d"(doubles[0])
      : "r"(a), "r"(b), "d"(real));
  asm("slct.u32.s32 %0, %1, %2, %3;" : "=r"(words[10]) : "r"(a), "r"(b), "r"(c));
  asm("slct.u32.f32 %0, %1, %2, %3;" : "=r"(words[11]) : "r"(a), "r"(b), "f"(sign));
  asm("slct.ftz.u32.f32 %0, %1, %2, %3;" : "=r"(words[12]) : "r"(a), "r"(b), "f"(sign));
  asm("slct.b64.s32 %0, %1, %2, %3;" : "=l"(longs[0]) : "l"(x), "l"(y), "r"(c));
}
