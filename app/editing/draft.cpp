#include "app/editing/draft.hpp"

#include <fmt/format.h>

#include <charconv>
#include <optional>

namespace warpwalk {
namespace {

constexpr std::size_t draft_version = 1;

// Takes a line such as "base 120" off the front.
std::optional<std::size_t> take_heading(std::string_view& bytes, std::string_view name) {
  const std::size_t end = bytes.find('\n');
  if (end == std::string_view::npos || !bytes.starts_with(fmt::format("{} ", name))) return std::nullopt;
  std::size_t number = 0;
  const auto [stop, error] = std::from_chars(&bytes[name.size() + 1], &bytes[end], number);
  if (error != std::errc{} || stop != &bytes[end]) return std::nullopt;
  bytes.remove_prefix(end + 1);
  return number;
}

bool take_part(std::string_view& bytes, std::string_view name, std::string& part) {
  const std::optional<std::size_t> length = take_heading(bytes, name);
  if (!length || *length >= bytes.size() || bytes[*length] != '\n') return false;
  part = bytes.substr(0, *length);
  bytes.remove_prefix(*length + 1);
  return true;
}

}  // namespace

std::string encode_draft(const Draft& draft) {
  return fmt::format("warpwalk draft {}\nsource {}\n{}\nbase {}\n{}\ntext {}\n{}\n", draft_version,
                     draft.source.size(), draft.source, draft.base.size(), draft.base, draft.text.size(),
                     draft.text);
}

std::variant<Draft, DraftFault> decode_draft(std::string_view bytes) {
  const std::optional<std::size_t> version = take_heading(bytes, "warpwalk draft");
  if (version > draft_version) return DraftFault::newer;
  Draft draft;
  const bool is_whole = version == draft_version && take_part(bytes, "source", draft.source) &&
                        take_part(bytes, "base", draft.base) && take_part(bytes, "text", draft.text) &&
                        bytes.empty();
  if (!is_whole) return DraftFault::damaged;
  return draft;
}

}  // namespace warpwalk
