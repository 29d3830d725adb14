// Structs to bytes and back. Each struct lists its fields once, for both directions:
//
//   template <typename Visit>
//   void visit_fields(Visit& visit, Place& place) { visit(place.file, place.line); }
//
// Unsigned numbers, bools and enums are LEB128 varints, and so are a double's bits. A string or vector is its
// length, then its elements.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "kernels/base/varint.hpp"

namespace warpwalk::inline base {

template <typename T>
concept ByteString = std::is_same_v<T, std::string> || std::is_same_v<T, std::vector<std::uint8_t>>;

template <typename T>
concept ElementList = !ByteString<T> && std::is_same_v<T, std::vector<typename T::value_type>>;

class FieldWriter {
 public:
  template <typename... Values>
  void operator()(const Values&... values) {
    (write(values), ...);
  }

  static bool has_version(std::uint32_t /*version*/) { return true; }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  template <typename T>
  void write(const T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      write_number(static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_same_v<T, double>) {
      write_number(std::bit_cast<std::uint64_t>(value));
    } else if constexpr (ByteString<T>) {
      write_number(value.size());
      bytes_.append(reinterpret_cast<const char*>(value.data()), value.size());
    } else if constexpr (ElementList<T>) {
      write_number(value.size());
      for (const auto& element : value) write(element);
    } else {
      // The field list takes a mutable struct for the reader's sake; nothing here changes it.
      visit_fields(*this, const_cast<T&>(value));
    }
  }

  void write_number(std::uint64_t number) {
    put_varint(number, [this](std::uint8_t byte) { bytes_ += static_cast<char>(byte); });
  }

  std::string bytes_;
};

// Safe on any bytes. An enum comes back within its underlying type, but may name no enumerator.
class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes,
                       std::uint32_t version = std::numeric_limits<std::uint32_t>::max())
      : rest_(bytes), version_(version) {}

  // Whether the bytes hold the fields that came with this version of their format.
  [[nodiscard]] bool has_version(std::uint32_t version) const { return version_ >= version; }

  template <typename... Values>
  void operator()(Values&... values) {
    (read(values), ...);
  }

  // Whether every field so far was well formed, and no byte is left over.
  [[nodiscard]] bool read_exactly() const { return !failed_ && rest_.empty(); }

 private:
  template <typename T>
  void read(T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(read_number(std::numeric_limits<std::underlying_type_t<T>>::max()));
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(read_number(std::numeric_limits<T>::max()));
    } else if constexpr (std::is_same_v<T, double>) {
      value = std::bit_cast<double>(read_number(std::numeric_limits<std::uint64_t>::max()));
    } else if constexpr (ByteString<T>) {
      const std::size_t length = read_length();
      const auto* first = reinterpret_cast<const typename T::value_type*>(rest_.data());
      value.assign(first, first + length);
      rest_.remove_prefix(length);
    } else if constexpr (ElementList<T>) {
      // Grown as elements arrive, so that a false length cannot claim memory.
      value.clear();
      for (std::size_t left = read_length(); left > 0 && !failed_; --left) read(value.emplace_back());
    } else {
      visit_fields(*this, value);
    }
  }

  std::uint64_t read_number(std::uint64_t greatest) {
    const std::optional<std::uint64_t> number = take_varint([this] { return read_byte(); });
    return number && !failed_ && *number <= greatest ? *number : fail();
  }

  std::uint64_t read_byte() {
    if (rest_.empty()) return fail();
    const auto byte = static_cast<std::uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return byte;
  }

  std::size_t read_length() {
    const std::uint64_t length = read_number(std::numeric_limits<std::uint64_t>::max());
    return length <= rest_.size() ? length : fail();
  }

  std::uint64_t fail() {
    failed_ = true;
    rest_ = {};
    return 0;
  }

  std::string_view rest_;
  std::uint32_t version_;
  bool failed_ = false;
};

}  // namespace warpwalk::inline base
