// Volatile, relaxed, acquiring and releasing accesses and fences, each thread on its own cell.
// launch: --grid 1 --block 65 --arg cells=zeros(65) --arg words=zeros(390)
// launch: --grid 1 --block 128 --arg cells=zeros(128) --arg words=zeros(768)

#include "operands.cuh"

__global__ void ordered_accesses(u32* cells, u32* words) {
  const u32 i = thread_in_grid();
  words += 6 * i;
  u32* p = cells + i;
  asm volatile("st.volatile.u32 [%0], %1;" : : "l"(p), "r"(i + 1) : "memory");
  asm volatile("ld.volatile.u32 %0, [%1];" : "=r"(words[0]) : "l"(p) : "memory");
  asm volatile("st.relaxed.cta.u32 [%0], %1;" : : "l"(p), "r"(i + 2) : "memory");
  asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(words[1]) : "l"(p) : "memory");
  asm volatile("st.release.gpu.u32 [%0], %1;" : : "l"(p), "r"(i + 3) : "memory");
  asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(words[2]) : "l"(p) : "memory");
  asm volatile("st.release.sys.u32 [%0], %1;" : : "l"(p), "r"(i + 4) : "memory");
  asm volatile("ld.acquire.cta.u32 %0, [%1];" : "=r"(words[3]) : "l"(p) : "memory");
  asm volatile("st.weak.u32 [%0], %1;" : : "l"(p), "r"(i + 5) : "memory");
  asm volatile("ld.weak.u32 %0, [%1];" : "=r"(words[4]) : "l"(p) : "memory");
  asm volatile("fence.sc.cta;" : : : "memory");
  asm volatile("fence.acq_rel.gpu;" : : : "memory");
  asm volatile("fence.sc.sys;" : : : "memory");
  asm volatile("membar.cta;" : : : "memory");
  asm volatile("membar.gl;" : : : "memory");
  asm volatile("membar.sys;" : : : "memory");
  __threadfence_block();
  __threadfence();
  __threadfence_system();
  __nanosleep(20);
  words[5] = *static_cast<volatile u32*>(p);
}
