#include "kernels/compiler/ir/dwarf.hpp"

#include <fmt/format.h>

#include <set>

namespace warpwalk::ir {
namespace {

// All entries have the same attributes, so a tag serves as its own abbreviation. In DWARF's numbers, each
// with its form: name, linkage name, type, file, line, size, count, encoding, first and end label, location.
constexpr std::string_view entry_attributes =
    "3,8, 135,64,8, 73,19, 58,6, 59,6, 11,7, 55,7, 62,11, 17,1, 18,1, 2,4, 0,0";

class DwarfWriter {
 public:
  explicit DwarfWriter(const std::vector<ptx::DebugEntry>& entries)
      : entries_(entries), offsets_(entries.size()) {}

  // An entry may refer to a later one, whose offset only an earlier pass can tell.
  std::string pass() {
    text_.clear();
    size_ = 0;
    number(4, 0);  // The unit's length, version, abbreviations and size of an address.
    number(2, 2);
    number(4, 0);
    number(1, sizeof(Address));
    write(0);
    return text_;
  }

 private:
  void number(std::uint32_t size, Bits value) {
    text_ += fmt::format(".b{} {} ", 8 * size, value);
    size_ += size;
  }

  void label(const std::string& name, Bits offset = 0) {
    text_ += name.empty() ? ".b64 0 " : fmt::format(".b64 {}+{} ", name, offset);
    size_ += sizeof(Address);
  }

  void bytes(std::string_view content) {
    for (std::size_t k = 0; k < content.size(); ++k)
      text_ += (k == 0 ? ".b8 " : ",") + std::to_string(static_cast<unsigned char>(content[k]));
    text_ += ' ';
    size_ += content.size();
  }

  static std::string operation(char code, Bits operand) {
    std::string encoded(1, code);
    for (; operand >= 0x80; operand >>= 7) encoded += static_cast<char>(operand | 0x80);
    return encoded + static_cast<char>(operand);
  }

  void location(const ptx::DebugEntry& entry) {
    if (!entry.symbol.empty() && entry.tag != ptx::Tag::function) {
      number(4, 1 + sizeof(Address));
      number(1, 0x03);
      label(entry.symbol, entry.offset);
      return;
    }
    std::string expression = entry.offset == 0 ? "" : operation('\x23', entry.offset);
    for (const std::string& name : entry.registers) {
      Bits letters = 0;  // A register's number is its name in ASCII.
      for (const char letter : name) letters = letters << 8 | static_cast<unsigned char>(letter);
      expression += operation('\x90', letters);
    }
    number(4, expression.size());
    bytes(expression);
  }

  void write(std::uint32_t index) {
    const ptx::DebugEntry& entry = entries_[index];
    offsets_[index] = size_;
    number(1, static_cast<Bits>(entry.tag));
    bytes(entry.name + '\0' + (entry.tag == ptx::Tag::function ? entry.symbol : "") + '\0');
    number(4, entry.type == no_index ? 0 : offsets_[entry.type]);
    number(4, entry.file);
    number(4, entry.line);
    number(8, entry.size);
    number(8, entry.count);
    number(1, entry.encoding);
    label(entry.first_label);
    label(entry.end_label);
    location(entry);
    text_ += '\n';
    for (const std::uint32_t child : entry.children) write(child);
    number(1, 0);
  }

  const std::vector<ptx::DebugEntry>& entries_;
  std::vector<std::size_t> offsets_;
  std::string text_;
  std::size_t size_ = 0;
};

}  // namespace

std::string dwarf_sections(const std::vector<ptx::DebugEntry>& entries) {
  std::set<int> tags;
  for (const ptx::DebugEntry& entry : entries) tags.insert(static_cast<int>(entry.tag));
  std::string abbreviations;
  for (const int tag : tags) abbreviations += fmt::format(".b8 {0},{0},1, {1}\n", tag, entry_attributes);
  DwarfWriter writer(entries);
  writer.pass();
  return fmt::format(".section .debug_abbrev {{\n{}.b8 0\n}}\n.section .debug_info {{\n{}\n}}\n",
                     abbreviations, writer.pass());
}

}  // namespace warpwalk::ir
