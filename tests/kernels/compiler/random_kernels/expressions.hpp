// Random C++ expressions that are defined for all values, and have no side effects.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::tests {

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(engine_() % count); }
  bool chance(std::uint32_t percent) { return below(100) < percent; }
  template <typename List>
  const typename List::value_type& pick(const List& list) {
    return list[below(list.size())];
  }
  // Often small, or next to a power of two.
  std::uint64_t hard_bits();

 private:
  std::mt19937_64 engine_;
};

// Named as in fixtures/prelude.cuh.
struct Type {
  std::string_view name;
  int bits = 0;

  [[nodiscard]] bool is_real() const { return name[0] == 'f'; }
  [[nodiscard]] bool is_signed() const { return name[0] == 'i'; }
};

constexpr auto scalar_types = std::to_array<Type>({{"bool", 1},
                                                   {"i8", 8},
                                                   {"u8", 8},
                                                   {"i16", 16},
                                                   {"u16", 16},
                                                   {"i32", 32},
                                                   {"u32", 32},
                                                   {"i64", 64},
                                                   {"u64", 64},
                                                   {"i128", 128},
                                                   {"u128", 128},
                                                   {"f32", 32},
                                                   {"f64", 64}});

// A variable, member, element or call. In `text`, {TYPE} stands for any expression of that type.
struct Term {
  std::string text;
  Type type;
  bool is_bit_field = false;
};

class Expressions {
 public:
  explicit Expressions(Dice& dice) : dice_(&dice) {}

  // In scope now. There must be a variable with no {TYPE} in it.
  std::vector<Term> variables;
  std::vector<Term> calls;

  std::string of(Type type, int depth);
  std::string condition(int depth);
  // `text`, with an expression for each {TYPE}.
  std::string filled(std::string_view text, int depth);

 private:
  std::string leaf(Type type, int depth);
  std::string constant(Type type);
  std::string integer(Type type, int depth);
  std::string real(Type type, int depth);

  Dice* dice_;
};

// `text`, which is of type `from`, as a `to`.
std::string converted(const std::string& text, Type from, Type to);

Type type_named(std::string_view name);

}  // namespace warpwalk::tests
