// PTX's fundamental types.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "kernels/trace/value.hpp"

namespace warpwalk::ptx {

enum class Type : std::uint8_t {
  pred,
  b8,
  b16,
  b32,
  b64,
  u8,
  u16,
  u32,
  u64,
  s8,
  s16,
  s32,
  s64,
  f16,
  f16x2,
  f32,
  f64
};

std::optional<Type> type_named(std::string_view name);
std::string_view name_of(Type type);
std::uint32_t size_of(Type type);
Scalar scalar_of(Type type);

constexpr bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s64; }
constexpr bool is_floating(Type type) { return type >= Type::f16; }

// b8, b16, b32 or b64.
Type bits_type(std::uint32_t size);
Type unsigned_type(std::uint32_t size);

}  // namespace warpwalk::ptx
