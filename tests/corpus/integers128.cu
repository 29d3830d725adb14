// 128-bit integers, as the compiler spells them out.
// launch: --grid 3 --block 65 --arg longs=zeros(585)
// launch: --grid 1 --block 128 --arg longs=zeros(384)

#include "operands.cuh"

__global__ void integers128(u64* longs) {
  const u32 i = thread_in_grid();
  longs += 3 * i;
  const u64 a = operand64(i, 0), b = operand64(i, 1), c = operand64(i, 2);
  const unsigned __int128 x = static_cast<unsigned __int128>(a) << 64 | b;
  const unsigned __int128 y = x * c + (x >> c % 128) - b;
  longs[0] = y;
  longs[1] = y >> 64;
  longs[2] = static_cast<__int128>(x) < static_cast<__int128>(y);
}
