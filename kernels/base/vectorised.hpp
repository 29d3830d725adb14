// Marks a function to be built both for AVX2 and for any processor. The loader picks one.
#pragma once

#if defined(__x86_64__) && !defined(__clang__)
#define WARPWALK_VECTORISED [[gnu::target_clones("arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define WARPWALK_VECTORISED
#endif
