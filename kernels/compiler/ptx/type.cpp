#include "kernels/compiler/ptx/type.hpp"

#include <array>
#include <bit>

namespace warpwalk::ptx {
namespace {

struct TypeFacts {
  std::string_view name;
  Scalar scalar;
};

constexpr std::array<TypeFacts, 17> type_facts{{{"pred", Scalar::boolean},
                                                {"b8", Scalar::u8},
                                                {"b16", Scalar::u16},
                                                {"b32", Scalar::u32},
                                                {"b64", Scalar::u64},
                                                {"u8", Scalar::u8},
                                                {"u16", Scalar::u16},
                                                {"u32", Scalar::u32},
                                                {"u64", Scalar::u64},
                                                {"s8", Scalar::i8},
                                                {"s16", Scalar::i16},
                                                {"s32", Scalar::i32},
                                                {"s64", Scalar::i64},
                                                {"f16", Scalar::f16},
                                                {"f16x2", Scalar::u32},
                                                {"f32", Scalar::f32},
                                                {"f64", Scalar::f64}}};

Type widened(Type one_byte, std::uint32_t size) {
  return static_cast<Type>(static_cast<int>(one_byte) + std::countr_zero(size));
}

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  for (std::size_t k = 0; k < type_facts.size(); ++k) {
    if (type_facts[k].name == name) return static_cast<Type>(k);
  }
  return std::nullopt;
}

std::string_view name_of(Type type) { return type_facts.at(static_cast<std::size_t>(type)).name; }
Scalar scalar_of(Type type) { return type_facts.at(static_cast<std::size_t>(type)).scalar; }
std::uint32_t size_of(Type type) { return warpwalk::size_of(scalar_of(type)); }
Type bits_type(std::uint32_t size) { return widened(Type::b8, size); }
Type unsigned_type(std::uint32_t size) { return widened(Type::u8, size); }

}  // namespace warpwalk::ptx
