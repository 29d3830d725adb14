// The constexpr part of <algorithm> that kernels use.
#pragma once

namespace std {

template <typename T>
__device__ constexpr const T& min(const T& a, const T& b) {
  return b < a ? b : a;
}

template <typename T>
__device__ constexpr const T& max(const T& a, const T& b) {
  return a < b ? b : a;
}

}  // namespace std
