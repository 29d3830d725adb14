// Holds the narrow floating types to the toolkit's own conversions, for every bit pattern.
#include <cuda_bf16.h>
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

#include "kernels/trace/value.hpp"

namespace warpwalk::tests {
namespace {

template <typename Type>
double toolkits_value(Bits bits) {
  Type value{};
  std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return static_cast<float>(value);
}

template <typename Type>
Bits toolkits_bits(double number) {
  const Type value(number);
  Bits bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

template <typename Type>
void expect_as_the_toolkit(Scalar scalar, int width) {
  SCOPED_TRACE(layout_of(scalar).name);
  ASSERT_EQ(size_of(scalar), sizeof(Type));
  for (Bits bits = 0; bits < Bits{1} << width; ++bits) {
    const double value = toolkits_value<Type>(bits);
    ASSERT_EQ(std::isnan(to_double(scalar, bits)), std::isnan(value)) << bits;
    ASSERT_TRUE(is_in_range(scalar, value)) << bits;
    if (std::isnan(value)) {
      ASSERT_TRUE(std::isnan(toolkits_value<Type>(from_double(scalar, value))));
      continue;
    }
    ASSERT_EQ(to_double(scalar, bits), value) << bits;
    ASSERT_EQ(from_double(scalar, value), bits);
    ASSERT_EQ(from_double(scalar, std::strtof(format_value(scalar, bits).c_str(), nullptr)), bits);
    // Rounding turns at a value, or halfway to the next.
    for (const double turn : {value, (value + toolkits_value<Type>(bits + 1)) / 2}) {
      for (const double number : {std::nextafter(turn, 0), turn, std::nextafter(turn, 2 * turn)}) {
        if (!std::isfinite(number) || !is_in_range(scalar, number)) continue;
        ASSERT_EQ(from_double(scalar, number), toolkits_bits<Type>(number)) << number;
      }
    }
  }
}

TEST(NarrowFloats, ConvertAsTheToolkitDoes) {
  expect_as_the_toolkit<__half>(Scalar::f16, 16);
  expect_as_the_toolkit<__nv_bfloat16>(Scalar::bf16, 16);
  expect_as_the_toolkit<__nv_fp8_e4m3>(Scalar::e4m3, 8);
  expect_as_the_toolkit<__nv_fp8_e5m2>(Scalar::e5m2, 8);
  expect_as_the_toolkit<__nv_fp8_e8m0>(Scalar::e8m0, 8);
  expect_as_the_toolkit<__nv_fp6_e2m3>(Scalar::e2m3, 6);
  expect_as_the_toolkit<__nv_fp6_e3m2>(Scalar::e3m2, 6);
  expect_as_the_toolkit<__nv_fp4_e2m1>(Scalar::e2m1, 4);
}

TEST(NarrowFloats, TheirRangesEndWhereRoundingLeavesThem) {
  for (const auto& [scalar, last, past] : {std::tuple{Scalar::f16, 65519.0, 65520.0},
                                           {Scalar::e4m3, -464, -465},
                                           {Scalar::e5m2, 61439, 61440},
                                           {Scalar::e2m1, 6.9, 7},
                                           {Scalar::bf16, 3.39e38, 3.4e38},
                                           {Scalar::e8m0, 0, -1},
                                           {Scalar::f32, 3.4e38, 3.5e38}}) {
    EXPECT_TRUE(is_in_range(scalar, last)) << last;
    EXPECT_FALSE(is_in_range(scalar, past)) << past;
  }
  EXPECT_FALSE(is_in_range(Scalar::e4m3, INFINITY));
  EXPECT_FALSE(is_in_range(Scalar::e2m1, NAN));
}

}  // namespace
}  // namespace warpwalk::tests
