// The DWARF 2 inside debug PTX, as a tree of entries. Labels stand where a linked program has addresses.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "kernels/trace/kernel.hpp"

namespace warpwalk::ptx {

struct Section {
  Bytes bytes;
  // By offset. The bytes there hold what is added to it.
  std::unordered_map<std::size_t, std::string> labels;
};

// DWARF's own numbers. An entry may have others.
enum class Tag : std::uint16_t {
  none = 0x00,
  array = 0x01,
  enumeration = 0x04,
  parameter = 0x05,
  block = 0x0b,
  member = 0x0d,
  pointer = 0x0f,
  reference = 0x10,
  alias = 0x16,
  inheritance = 0x1c,
  inlined_call = 0x1d,
  subrange = 0x21,
  base_type = 0x24,
  const_type = 0x26,
  function = 0x2e,
  variable = 0x34,
  volatile_type = 0x35,
  restrict_type = 0x37,
  rvalue_reference = 0x42,
};

struct DebugEntry {
  Tag tag{};
  std::string name;
  std::vector<std::uint32_t> children;
  std::uint32_t type = no_index;

  // File numbers are those of .loc directives.
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  std::uint32_t call_file = 0;
  std::uint32_t call_line = 0;
  std::string first_label;
  std::string end_label;

  std::uint64_t size = 0;   // Of a type, in bytes.
  std::uint64_t count = 0;  // Of a subrange.
  std::uint8_t encoding = 0;

  // A variable lives in these registers at one time or another, or at `offset` from `symbol`.
  // A member has only the offset.
  std::vector<std::string> registers;
  std::string symbol;
  std::uint64_t offset = 0;
};

class DebugInfo {
 public:
  DebugInfo() = default;
  // Entries of inlined code get the name, type and place of their originals. Throws InputError.
  DebugInfo(const Section& info, const Section& abbreviations, const Section& locations);

  [[nodiscard]] const DebugEntry& at(std::uint32_t index) const { return entries_.at(index); }

  // The entry of a function or a module's variable, by its name in the PTX. Null if it has none.
  [[nodiscard]] const DebugEntry* find(std::string_view symbol) const;

 private:
  std::vector<DebugEntry> entries_;
  std::map<std::string, std::uint32_t, std::less<>> by_symbol_;
};

}  // namespace warpwalk::ptx
