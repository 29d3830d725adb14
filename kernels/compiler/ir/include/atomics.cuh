// atomicAdd and its kin at each scope, and fences.
#pragma once

#define __ATOMIC_AT(name, Item, text)                                                               \
  __device__ inline Item name(Item* cell, Item a) {                                                 \
    Item r; asm volatile("atom." text " %0, [%1], %2;" : "=r"(r) : "r"(cell), "r"(a) : "memory"); return r; \
  }
#define __SWAP_AT(name, Item, text)                                                                 \
  __device__ inline Item name(Item* cell, Item a, Item b) {                                         \
    Item r; asm volatile("atom." text " %0, [%1], %2, %3;" : "=r"(r) : "r"(cell), "r"(a), "r"(b) : "memory"); return r; \
  }
#define __SCOPES(AT, name, Item, text) \
  AT(name, Item, text) AT(name##_block, Item, "cta." text) AT(name##_system, Item, "sys." text)
#define __ATOMIC(name, Item, text) __SCOPES(__ATOMIC_AT, name, Item, text)
#define __INTEGER_ATOMICS(Item, sign, bits)                                                         \
  __ATOMIC(atomicMin, Item, "min." sign bits) __ATOMIC(atomicMax, Item, "max." sign bits)           \
  __ATOMIC(atomicAnd, Item, "and.b" bits) __ATOMIC(atomicOr, Item, "or.b" bits) __ATOMIC(atomicXor, Item, "xor.b" bits)
#define __WORD_ATOMICS(Item, sign, bits)                                                            \
  __INTEGER_ATOMICS(Item, sign, bits) __ATOMIC(atomicAdd, Item, "add." sign bits)                   \
  __ATOMIC(atomicExch, Item, "exch.b" bits) __SCOPES(__SWAP_AT, atomicCAS, Item, "cas.b" bits)
__WORD_ATOMICS(int, "s", "32") __WORD_ATOMICS(unsigned, "u", "32") __WORD_ATOMICS(__u64, "u", "64")
__INTEGER_ATOMICS(__s64, "s", "64")
__ATOMIC(atomicAdd, float, "add.f32") __ATOMIC(atomicAdd, double, "add.f64") __ATOMIC(atomicExch, float, "exch.b32")
__ATOMIC(atomicInc, unsigned, "inc.u32") __ATOMIC(atomicDec, unsigned, "dec.u32")
__SWAP_AT(atomicCAS, unsigned short, "cas.b16")

#define __SUBTRACTIONS(scope)                                                                              \
  __device__ inline int atomicSub##scope(int* cell, int a) { return atomicAdd##scope(cell, -a); }          \
  __device__ inline unsigned atomicSub##scope(unsigned* cell, unsigned a) { return atomicAdd##scope(cell, -a); }
__SUBTRACTIONS() __SUBTRACTIONS(_block) __SUBTRACTIONS(_system)

__device__ inline void __threadfence_block() { asm volatile("membar.cta;" : : : "memory"); }
__device__ inline void __threadfence() { asm volatile("membar.gl;" : : : "memory"); }
__device__ inline void __threadfence_system() { asm volatile("membar.sys;" : : : "memory"); }
