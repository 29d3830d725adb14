// Unsaved edits to one source file, and the bytes that they are kept as. docs/editing.md gives the format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

namespace warpwalk {

struct Draft {
  std::string source;  // An absolute path, or a shipped kernel's place in the checkout.
  std::string base;    // What the file held when the edits began.
  std::string text;

  bool operator==(const Draft&) const = default;
};

enum class DraftFault : std::uint8_t { damaged, newer };

std::string encode_draft(const Draft& draft);
std::variant<Draft, DraftFault> decode_draft(std::string_view bytes);

}  // namespace warpwalk
