// The parts of libcu++ that kernels use most: type traits, limits, pair, array and span.
#pragma once

#include <cuda/std/cstdint>

namespace cuda::std {

using ::std::move, ::std::forward, ::std::initializer_list;

template <typename Item, Item Value>
struct integral_constant {
  static constexpr Item value = Value;
  constexpr operator Item() const { return Value; }
};
template <bool Value> using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

#define __TRAIT(name)                                                            \
  template <typename Item> struct name : bool_constant<__##name(Item)> {};       \
  template <typename Item> constexpr bool name##_v = __##name(Item);
__TRAIT(is_integral) __TRAIT(is_floating_point) __TRAIT(is_arithmetic) __TRAIT(is_signed) __TRAIT(is_unsigned)
__TRAIT(is_pointer) __TRAIT(is_const) __TRAIT(is_enum) __TRAIT(is_class) __TRAIT(is_trivially_copyable)
template <typename One, typename Other> struct is_same : bool_constant<__is_same(One, Other)> {};
template <typename One, typename Other> constexpr bool is_same_v = __is_same(One, Other);
#define __CHANGE(name, builtin)                                                  \
  template <typename Item> struct name { using type = builtin(Item); };          \
  template <typename Item> using name##_t = typename name<Item>::type;
__CHANGE(remove_cv, __remove_cv) __CHANGE(remove_const, __remove_const) __CHANGE(remove_reference, __remove_reference_t)
__CHANGE(remove_cvref, __remove_cvref) __CHANGE(remove_pointer, __remove_pointer) __CHANGE(decay, __decay)
__CHANGE(make_signed, __make_signed) __CHANGE(make_unsigned, __make_unsigned)
template <bool, typename = void> struct enable_if {};
template <typename Item> struct enable_if<true, Item> { using type = Item; };
template <bool Holds, typename Item = void> using enable_if_t = typename enable_if<Holds, Item>::type;
template <bool, typename One, typename> struct conditional { using type = One; };
template <typename One, typename Other> struct conditional<false, One, Other> { using type = Other; };
template <bool Holds, typename One, typename Other> using conditional_t = typename conditional<Holds, One, Other>::type;
template <typename Item> concept integral = __is_integral(Item);
template <typename Item> concept floating_point = __is_floating_point(Item);
template <typename One, typename Other> concept same_as = __is_same(One, Other);

template <typename Item>
struct numeric_limits {
  static_assert(__is_integral(Item), "this compiler has numeric_limits only for integers, float and double");
  static constexpr bool is_integer = true, is_signed = __is_signed(Item), has_infinity = false;
  static constexpr int digits = __is_same(const Item, const bool) ? 1 : 8 * sizeof(Item) - is_signed;
  static constexpr Item max() { constexpr Item value = ~static_cast<unsigned __int128>(0) >> (128 - digits); return value; }
  static constexpr Item min() { constexpr Item value = is_signed ? -max() - 1 : 0; return value; }
  static constexpr Item lowest() { return min(); }
  static constexpr Item epsilon() { return 0; }
  static constexpr Item infinity() { return 0; }
};
#define __REAL_LIMITS(Real, name)                                                         \
  template <> struct numeric_limits<Real> {                                               \
    static constexpr bool is_integer = false, is_signed = true, has_infinity = true;      \
    static constexpr int digits = __##name##_MANT_DIG__;                                  \
    static constexpr Real max() { return __##name##_MAX__; }                              \
    static constexpr Real min() { return __##name##_MIN__; }                              \
    static constexpr Real lowest() { return -__##name##_MAX__; }                          \
    static constexpr Real epsilon() { return __##name##_EPSILON__; }                      \
    static constexpr Real denorm_min() { return __##name##_DENORM_MIN__; }                \
    static constexpr Real infinity() { return __builtin_inf(); }                          \
    static constexpr Real quiet_NaN() { return __builtin_nan(""); }                       \
  };
__REAL_LIMITS(float, FLT) __REAL_LIMITS(double, DBL)

template <typename To, typename From> constexpr To bit_cast(const From& from) { return __builtin_bit_cast(To, from); }

template <typename Item>
constexpr void swap(Item& a, Item& b) {
  Item kept = move(a);
  a = move(b);
  b = move(kept);
}

template <typename First, typename Second>
struct pair {
  First first{};
  Second second{};
  pair() = default;
  constexpr pair(const First& a, const Second& b) : first(a), second(b) {}
};
template <typename First, typename Second> constexpr pair<First, Second> make_pair(First a, Second b) { return {a, b}; }

template <typename Item, size_t Count>
struct array {
  using value_type = Item;
  Item __elems_[Count];

  static constexpr size_t size() { return Count; }
  constexpr void fill(const Item& item) { for (Item& each : __elems_) each = item; }
#define __ELEMENTS(constness)                                                              \
  constexpr constness Item& operator[](size_t k) constness { return __elems_[k]; }         \
  constexpr constness Item& front() constness { return __elems_[0]; }                      \
  constexpr constness Item& back() constness { return __elems_[Count - 1]; }               \
  constexpr constness Item* data() constness { return __elems_; }                          \
  constexpr constness Item* begin() constness { return __elems_; }                         \
  constexpr constness Item* end() constness { return __elems_ + Count; }
  __ELEMENTS() __ELEMENTS(const)
};
template <typename Item, typename... Rest> array(Item, Rest...) -> array<Item, 1 + sizeof...(Rest)>;

inline constexpr size_t dynamic_extent = -1;

// A launch finds the pointer first, and then the length unless that is fixed.
template <typename Item, size_t Extent = dynamic_extent>
class span {
  struct Fixed {
    constexpr Fixed(size_t) {}
    constexpr operator size_t() const { return Extent; }
  };
  Item* __data_ = nullptr;
  [[no_unique_address]] conditional_t<Extent == dynamic_extent, size_t, Fixed> __size_ = 0;

 public:
  using element_type = Item;
  using value_type = __remove_cv(Item);
  static constexpr size_t extent = Extent;

  span() = default;
  constexpr span(Item* first, size_t count) : __data_(first), __size_(count) {}
  template <same_as<Item*> End> constexpr span(Item* first, End last) : span(first, last - first) {}
  template <size_t Count> constexpr span(Item (&items)[Count]) : span(items, Count) {}
  template <typename Range> requires(!__is_same(__remove_cvref(Range), span)) && requires(Range& range, Item* first) { first = range.data(); }
  constexpr span(Range&& range) : span(range.data(), range.size()) {}

  constexpr size_t size() const { return __size_; }
  constexpr size_t size_bytes() const { return size() * sizeof(Item); }
  constexpr bool empty() const { return size() == 0; }
  constexpr Item& operator[](size_t k) const { return __data_[k]; }
  constexpr Item& front() const { return __data_[0]; }
  constexpr Item& back() const { return __data_[size() - 1]; }
  constexpr Item* data() const { return __data_; }
  constexpr Item* begin() const { return __data_; }
  constexpr Item* end() const { return __data_ + size(); }
  constexpr span<Item> first(size_t count) const { return {__data_, count}; }
  constexpr span<Item> last(size_t count) const { return {end() - count, count}; }
  constexpr span<Item> subspan(size_t start, size_t count = dynamic_extent) const {
    return {__data_ + start, count == dynamic_extent ? size() - start : count};
  }
};
template <typename Item, size_t Count> span(Item (&)[Count]) -> span<Item, Count>;

}  // namespace cuda::std
