// The types of values and of array elements, and how to read raw bits as one of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::inline trace {

// A value of any scalar type, in the low bytes. The bytes above it are zero.
using Bits = std::uint64_t;
using Bytes = std::vector<std::uint8_t>;

// Traces store these numbers.
enum class Scalar : std::uint8_t {
  boolean,
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  i64,
  u64,
  f16,
  f32,
  f64,
  pointer,
  bf16,
  e4m3,
  e5m2,
  e2m1,
  e2m3,
  e3m2,
  e8m0
};

struct Field {
  std::string path;  // "" in a plain number, ".x" or ".corner[1]" in a struct.
  std::uint32_t offset = 0;
  Scalar scalar = Scalar::u8;

  bool operator==(const Field&) const = default;
};

// An element type, flattened to its scalars.
struct Layout {
  std::string name;  // As in the source: "float", "float4", "Particle".
  std::uint32_t size = 0;
  std::vector<Field> fields;  // By offset; never empty.

  bool operator==(const Layout&) const = default;
};

Layout layout_of(Scalar scalar);

std::uint32_t size_of(Scalar scalar);
bool is_floating(Scalar scalar);
bool is_signed_integer(Scalar scalar);

// Of a floating type, with the hidden bit: 24 for a float.
int significand_bits(Scalar scalar);

// The floating type that the toolkit declares as a struct of this name, such as "__nv_bfloat16".
std::optional<Scalar> narrow_float_named(std::string_view name);

// Keeps the low `size` bytes.
constexpr Bits truncate(Bits bits, std::uint32_t size) {
  return size >= sizeof(Bits) ? bits : bits & ((Bits{1} << (8 * size)) - 1);
}

// Extends the sign of the low `size` bytes.
constexpr std::int64_t sign_extend(Bits bits, std::uint32_t size) {
  const std::uint32_t spare = 64 - (8 * size);
  return static_cast<std::int64_t>(bits << spare) >> spare;
}

double to_double(Scalar scalar, Bits bits);

// Rounds to nearest for floating types, but up for e8m0, as its constructor does. For integers `value` must
// be whole and in range.
Bits from_double(Scalar scalar, double value);

// Whether a floating type has this value, or needs only to round it.
bool is_in_range(Scalar scalar, double value);

// The shortest text that reads back as the same value: "7", "0.1", "true", "nan".
std::string format_value(Scalar scalar, Bits bits);

Bits read_bits(const Bytes& bytes, std::uint64_t offset, std::uint32_t size);
void write_bits(Bytes& bytes, std::uint64_t offset, std::uint32_t size, Bits bits);

}  // namespace warpwalk::inline trace
