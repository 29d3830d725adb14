// Double arithmetic rounded to nearest.
// launch: --grid 4 --block 65 --arg doubles=zeros(3380)
// launch: --grid 2 --block 7 --arg doubles=zeros(182)

#include "operands.cuh"

__global__ void double_basics(double* doubles) {
  const u32 i = thread_in_grid();
  doubles += 13 * i;
  const double a = operand_double(i, 0), b = operand_double(i, 1), c = operand_double(i, 2);
  doubles[0] = a + b;
  doubles[1] = a - b;
  doubles[2] = a * b;
  doubles[3] = a / b;
  doubles[4] = fmin(a, b);
  doubles[5] = fmax(a, b);
  doubles[6] = copysign(a, b);
  doubles[7] = -(a);
  doubles[8] = fabs(a);
  doubles[9] = sqrt(a);
  doubles[10] = __drcp_rn(a);
  doubles[11] = fma(a, b, c);
  asm("mad.rn.f64 %0, %1, %2, %3;" : "=d"(doubles[12]) : "d"(a), "d"(b), "d"(c));
}
