// The CPU device's directed rounding, held to the host's.
#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>
#include <random>

#include "kernels/devices/rounding.hpp"

namespace warpwalk::tests {
namespace {

using Mode = devices::Rounding::Mode;

constexpr std::array<std::pair<Mode, int>, 3> host_modes{
    {{Mode::to_zero, FE_TOWARDZERO}, {Mode::down, FE_DOWNWARD}, {Mode::up, FE_UPWARD}}};

// The volatiles keep the compiler from moving the work past a change of mode.
template <typename Result, typename T, typename Function>
Result on_host(int mode, Function function, T a, T b = 0, T c = 0) {
  const volatile T x = a;
  const volatile T y = b;
  const volatile T z = c;
  std::fesetround(mode);
  const volatile Result result = function(x, y, z);
  std::fesetround(FE_TONEAREST);
  return result;
}

bool is_same_number(double a, double b) {
  return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b) || (std::isnan(a) && std::isnan(b));
}

// The edges of the type, small whole numbers, values near 1 and any bits.
template <typename T, typename Word>
T drawn_number(std::mt19937_64& random) {
  using Limits = std::numeric_limits<T>;
  constexpr std::array<T, 8> edges{
      0, 1, 0.5, Limits::denorm_min(), Limits::min(), Limits::max(), Limits::epsilon(), Limits::infinity()};
  const T sign = random() % 2 == 0 ? 1 : -1;
  switch (random() % 5) {
    case 0: return sign * edges.at(random() % edges.size());
    case 1: return sign * static_cast<T>(random() % 10);
    case 2: return sign * std::ldexp(static_cast<T>(random()), -64);
    case 3: return sign * std::bit_cast<T>(static_cast<Word>(random()) >> (random() % 16));
    default: return std::bit_cast<T>(static_cast<Word>(random()));
  }
}

template <typename T, typename Word>
void expect_arithmetic_of_host(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  for (int round = 0; round < 50000; ++round) {
    const T a = drawn_number<T, Word>(random);
    const T b = drawn_number<T, Word>(random);
    const T c = round % 4 == 0 ? -(a * b) : drawn_number<T, Word>(random);
    for (const auto& [mode, host] : host_modes) {
      const auto expect = [&, host_mode = host](const char* name, T ours, auto function) {
        const T theirs = on_host<T>(host_mode, function, a, b, c);
        ASSERT_TRUE(is_same_number(ours, theirs)) << name << std::hexfloat << " of " << a << ", " << b << ", "
                                                  << c << " gives " << ours << ", not " << theirs;
      };
      const devices::Rounding rounding{mode};
      expect("add", rounded_multiply_add(a + b, a, T{1}, b, rounding), [](T x, T y, T) { return x + y; });
      expect("mul", rounded_multiply_add(a * b, a, b, std::copysign(T{0}, a * b), rounding),
             [](T x, T y, T) { return x * y; });
      expect("fma", rounded_multiply_add(std::fma(a, b, c), a, b, c, rounding),
             [](T x, T y, T z) { return std::fma(x, y, z); });
      expect("div", rounded_quotient(a / b, a, b, rounding), [](T x, T y, T) { return x / y; });
      expect("sqrt", rounded_root(std::sqrt(a), a, rounding), [](T x, T, T) { return std::sqrt(x); });
      if (testing::Test::HasFailure()) return;
    }
  }
}

TEST(DirectedRounding, OfFloatsIsTheHosts) { expect_arithmetic_of_host<float, std::uint32_t>(1); }

TEST(DirectedRounding, OfDoublesIsTheHosts) { expect_arithmetic_of_host<double, std::uint64_t>(2); }

void expect_conversions_of_host(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto to_float = [](auto x, auto, auto) { return static_cast<float>(x); };
  const auto to_wide = [](auto x, auto, auto) { return static_cast<double>(x); };
  const auto to_whole = [](double x, double, double) { return std::nearbyint(x); };
  for (int round = 0; round < 50000; ++round) {
    const double real =
        drawn_number<double, std::uint64_t>(random) * drawn_number<float, std::uint32_t>(random);
    const auto bits = static_cast<std::int64_t>(random());
    const std::int64_t whole = bits >> (random() % 64);
    for (const auto& [mode, host] : host_modes) {
      const devices::Rounding rounding{mode};
      const auto ours = [&](Scalar scalar, auto value) {
        return to_double(scalar, rounded_to(scalar, value, rounding));
      };
      ASSERT_PRED2(is_same_number, ours(Scalar::f32, real), on_host<float>(host, to_float, real));
      ASSERT_PRED2(is_same_number, rounded_to_whole(real, rounding), on_host<double>(host, to_whole, real));
      const devices::WideInteger wide = whole;
      ASSERT_PRED2(is_same_number, ours(Scalar::f32, wide), on_host<float>(host, to_float, whole));
      ASSERT_PRED2(is_same_number, ours(Scalar::f64, wide), on_host<double>(host, to_wide, whole));
    }
  }
}

TEST(DirectedRounding, OfConversionsIsTheHosts) { expect_conversions_of_host(3); }

TEST(DirectedRounding, OfHalvesKeepsTheSignOfZeroAndStopsAtTheLargest) {
  const auto half = [](double value, Mode mode) { return devices::rounded_to(Scalar::f16, value, {mode}); };
  EXPECT_EQ(half(devices::rounded_to_whole(to_double(Scalar::f16, 0), {Mode::down}), Mode::down), 0U);
  EXPECT_EQ(half(-1e-30, Mode::down), 0x8001U);
  EXPECT_EQ(half(-1e-30, Mode::up), 0x8000U);
  EXPECT_EQ(half(1e9, Mode::to_zero), 0x7bffU);
  EXPECT_EQ(half(65505, Mode::up), 0x7c00U);
}

TEST(PerturbedRounding, TakesTheOtherNeighbourOfAnInexactResultOnly) {
  const devices::Rounding all{Mode::perturbed, 1};
  EXPECT_EQ(rounded_quotient(1.0F / 3, 1.0F, 3.0F, all), std::nextafter(1.0F / 3, 0.0F));
  EXPECT_EQ(rounded_quotient(0.25F, 1.0F, 4.0F, all), 0.25F);
}

}  // namespace
}  // namespace warpwalk::tests
