#include "kernels/devices/print_format.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>

#include "kernels/compiler/lower/rules.hpp"
#include "kernels/trace/value.hpp"

namespace warpwalk::devices {
namespace {

using lower::is_one_of;

class Formatter {
 public:
  explicit Formatter(std::span<const std::uint8_t> captured) : captured_(captured) {}

  std::string run() {
    std::string text;
    while (position_ < captured_.size()) {
      const char c = next();
      text += c == '%' ? conversion() : std::string(1, c);
    }
    return text;
  }

 private:
  char next() { return position_ < captured_.size() ? static_cast<char>(captured_[position_++]) : '\0'; }

  Bits number() {
    Bits value = 0;
    for (int k = 0; k < 8; ++k) value |= Bits{static_cast<std::uint8_t>(next())} << (8 * k);
    return value;
  }

  template <typename Argument>
  static std::string printed(const std::string& specification, Argument argument) {
    // The buffer also caps an absurd width.
    std::string text(std::size_t{2} * lower::max_printed_string, '\0');
    const int length = std::snprintf(text.data(), text.size(), specification.c_str(), argument);
    text.resize(std::min(static_cast<std::size_t>(std::max(length, 0)), text.size() - 1));
    return text;
  }

  std::string conversion() {
    std::string specification = "%";
    std::uint32_t size = 4;
    char c = next();
    for (; is_one_of(c, "0123456789+-# .*hlzjtL"); c = next()) {
      if (c == '*') {
        specification += std::to_string(sign_extend(number(), 4));
      } else if (is_one_of(c, "hlzjtL")) {
        size = c == 'h' ? std::max(size / 2, 1U) : 8;
      } else {
        specification += c;
      }
    }
    if (is_one_of(c, "di")) return printed<long long>(specification + "lld", sign_extend(number(), size));
    if (is_one_of(c, "ouxX"))
      return printed<unsigned long long>(specification + "ll" + c, truncate(number(), size));
    if (is_one_of(c, "aAeEfFgG")) return printed(specification + c, std::bit_cast<double>(number()));
    if (c == 'c') return printed(specification + c, static_cast<int>(number()));
    if (c == 'p') return format_value(Scalar::pointer, number());
    if (c == 's') {
      std::string text;
      for (char letter = next(); letter != '\0'; letter = next()) text += letter;
      return printed(specification + c, text.c_str());
    }
    return c == '%' || c == '\0' ? specification : specification + c;
  }

  std::span<const std::uint8_t> captured_;
  std::size_t position_ = 0;
};

}  // namespace

std::string format_print(std::span<const std::uint8_t> captured) { return Formatter(captured).run(); }

}  // namespace warpwalk::devices
