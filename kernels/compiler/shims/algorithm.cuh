// The constexpr part of <algorithm> that kernels use. Its own names are reserved ones, which no macro of the
// user's has.
#pragma once

namespace std {

template <typename _Tp>
__device__ constexpr const _Tp& min(const _Tp& __a, const _Tp& __b) {
  return __b < __a ? __b : __a;
}

template <typename _Tp>
__device__ constexpr const _Tp& max(const _Tp& __a, const _Tp& __b) {
  return __a < __b ? __b : __a;
}

}  // namespace std
