#include "kernels/compiler/ptx/debug_info.hpp"

#include <algorithm>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/base/varint.hpp"
#include "messages/ptx.hpp"

namespace warpwalk::ptx {
namespace {

enum class Attribute : std::uint16_t {
  location = 0x02,
  name = 0x03,
  byte_size = 0x0b,
  low_pc = 0x11,
  high_pc = 0x12,
  upper_bound = 0x2f,
  abstract_origin = 0x31,
  count = 0x37,
  member_location = 0x38,
  decl_file = 0x3a,
  decl_line = 0x3b,
  encoding = 0x3e,
  specification = 0x47,
  type = 0x49,
  call_file = 0x58,
  call_line = 0x59,
  linkage_name = 0x2007,
};

enum class Form : std::uint8_t {
  address = 0x01,
  block2 = 0x03,
  block4 = 0x04,
  data2 = 0x05,
  data4 = 0x06,
  data8 = 0x07,
  string = 0x08,
  block = 0x09,
  block1 = 0x0a,
  data1 = 0x0b,
  flag = 0x0c,
  sdata = 0x0d,
  udata = 0x0f,
  ref_address = 0x10,
  ref4 = 0x13,
  flag_present = 0x19,
};

constexpr Bits op_address = 0x03;
constexpr Bits op_plus_constant = 0x23;
constexpr Bits op_register = 0x90;
constexpr std::size_t unit_header_size = 11;

[[noreturn]] void unreadable(const Cause& problem) { throw InputError(msg::bad_debug_information(problem)); }

class Cursor {
 public:
  Cursor(const Section& section, std::size_t position) : section_(&section), position_(position) {}

  [[nodiscard]] bool at_end() const { return position_ >= section_->bytes.size(); }
  [[nodiscard]] std::size_t position() const { return position_; }
  void skip(std::size_t size) { position_ += std::min(size, section_->bytes.size()); }

  [[nodiscard]] std::string label() const {
    const auto found = section_->labels.find(position_);
    return found == section_->labels.end() ? "" : found->second;
  }

  Bits fixed(std::uint32_t size) {
    if (position_ + size > section_->bytes.size()) unreadable(msg::ends_early());
    position_ += size;
    return read_bits(section_->bytes, position_ - size, size);
  }

  Bits varint() {
    if (const auto value = take_varint([this] { return fixed(1); })) return *value;
    unreadable(msg::number_too_long());
  }

  std::string text() {
    std::string result;
    for (Bits byte = fixed(1); byte != 0; byte = fixed(1)) result += static_cast<char>(byte);
    return result;
  }

 private:
  const Section* section_;
  std::size_t position_;
};

struct Abbreviation {
  Tag tag{};
  bool has_children = false;
  std::vector<std::pair<Attribute, Form>> attributes;
};

std::map<Bits, Abbreviation> read_abbreviations(const Section& section) {
  std::map<Bits, Abbreviation> table;
  Cursor cursor(section, 0);
  while (!cursor.at_end()) {
    const Bits code = cursor.varint();
    if (code == 0) break;
    Abbreviation& abbreviation = table[code];
    abbreviation.tag = static_cast<Tag>(cursor.varint());
    abbreviation.has_children = cursor.fixed(1) != 0;
    for (Bits attribute = cursor.varint(), form = cursor.varint(); attribute != 0;
         attribute = cursor.varint(), form = cursor.varint()) {
      abbreviation.attributes.emplace_back(static_cast<Attribute>(attribute), static_cast<Form>(form));
    }
  }
  return table;
}

struct AttributeValue {
  Bits number = 0;  // Of a block, its size.
  std::string text;
  bool is_block = false;
};

// Leaves the cursor at the start of a block.
AttributeValue read_value(Cursor& cursor, Form form) {
  const auto labelled = [&](std::uint32_t size) {
    std::string label = cursor.label();
    return AttributeValue{cursor.fixed(size), std::move(label)};
  };
  switch (form) {
    case Form::address:
    case Form::ref_address: return labelled(8);
    case Form::data8: return {cursor.fixed(8)};
    case Form::data4:
    case Form::ref4: return {cursor.fixed(4)};
    case Form::data2: return {cursor.fixed(2)};
    case Form::data1:
    case Form::flag: return {cursor.fixed(1)};
    case Form::sdata:
    case Form::udata: return {cursor.varint()};
    case Form::string: return {0, cursor.text()};
    case Form::block1: return {cursor.fixed(1), "", true};
    case Form::block2: return {cursor.fixed(2), "", true};
    case Form::block4: return {cursor.fixed(4), "", true};
    case Form::block: return {cursor.varint(), "", true};
    case Form::flag_present: return {1};
  }
  unreadable(msg::unknown_attribute_form());
}

void read_expression(Cursor cursor, std::size_t size, DebugEntry& entry) {
  const std::size_t end = cursor.position() + size;
  while (cursor.position() < end) {
    const Bits operation = cursor.fixed(1);
    if (operation == op_address) {
      entry.symbol = cursor.label();
      entry.offset = cursor.fixed(8);
    } else if (operation == op_plus_constant) {
      entry.offset += cursor.varint();
    } else if (operation == op_register) {
      // The register's number is its name in ASCII.
      std::string name;
      for (Bits rest = cursor.varint(); rest != 0; rest >>= 8)
        name.insert(name.begin(), static_cast<char>(rest));
      entry.registers.push_back(std::move(name));
    } else {
      return;
    }
  }
}

void read_location_list(Cursor cursor, DebugEntry& entry) {
  while (!cursor.label().empty()) {
    cursor.skip(2 * sizeof(Address));
    const Bits size = cursor.fixed(2);
    read_expression(cursor, size, entry);
    cursor.skip(size);
  }
}

// What an entry refers to, by offset, until every entry has an index.
struct Links {
  Bits type = 0;
  Bits origin = 0;
  std::string linkage_name;
};

void read_attribute(Cursor& cursor, Attribute attribute, Form form, const Section& locations,
                    DebugEntry& entry, Links& links) {
  AttributeValue value = read_value(cursor, form);
  const auto small = static_cast<std::uint32_t>(value.number);
  if (value.is_block) {
    const bool locates = attribute == Attribute::location || attribute == Attribute::member_location;
    if (locates) read_expression(cursor, value.number, entry);
    cursor.skip(value.number);
    return;
  }
  switch (attribute) {
    case Attribute::location: read_location_list(Cursor(locations, value.number), entry); break;
    case Attribute::name: entry.name = std::move(value.text); break;
    case Attribute::byte_size: entry.size = value.number; break;
    case Attribute::low_pc: entry.first_label = std::move(value.text); break;
    case Attribute::high_pc: entry.end_label = std::move(value.text); break;
    case Attribute::upper_bound: entry.count = value.number + 1; break;
    case Attribute::count: entry.count = value.number; break;
    case Attribute::member_location: entry.offset = value.number; break;
    case Attribute::decl_file: entry.file = small; break;
    case Attribute::decl_line: entry.line = small; break;
    case Attribute::call_file: entry.call_file = small; break;
    case Attribute::call_line: entry.call_line = small; break;
    case Attribute::encoding: entry.encoding = static_cast<std::uint8_t>(small); break;
    case Attribute::abstract_origin:
    case Attribute::specification: links.origin = value.number; break;
    case Attribute::type: links.type = value.number; break;
    case Attribute::linkage_name: links.linkage_name = std::move(value.text); break;
  }
}

}  // namespace

DebugInfo::DebugInfo(const Section& info, const Section& abbreviations, const Section& locations) {
  const std::map<Bits, Abbreviation> table = read_abbreviations(abbreviations);
  std::vector<Links> links;
  std::unordered_map<Bits, std::uint32_t> by_offset;
  std::vector<std::uint32_t> open;
  for (Cursor cursor(info, unit_header_size); !cursor.at_end();) {
    const std::size_t offset = cursor.position();
    const Bits code = cursor.varint();
    if (code == 0) {
      if (open.size() <= 1) break;
      open.pop_back();
      continue;
    }
    const auto abbreviation = table.find(code);
    if (abbreviation == table.end()) unreadable(msg::unknown_abbreviation());
    const auto index = static_cast<std::uint32_t>(entries_.size());
    by_offset[offset] = index;
    if (!open.empty()) entries_[open.back()].children.push_back(index);
    if (abbreviation->second.has_children) open.push_back(index);
    entries_.push_back({.tag = abbreviation->second.tag});
    links.emplace_back();
    for (const auto& [attribute, form] : abbreviation->second.attributes) {
      read_attribute(cursor, attribute, form, locations, entries_.back(), links.back());
    }
  }

  const auto index_at = [&](Bits offset) {
    const auto found = by_offset.find(offset);
    return found == by_offset.end() ? no_index : found->second;
  };
  for (std::uint32_t k = 0; k < entries_.size(); ++k) {
    DebugEntry& entry = entries_[k];
    const std::uint32_t origin = index_at(links[k].origin);
    const std::uint32_t source = origin == no_index ? k : origin;
    entry.type = index_at(links[k].type != 0 ? links[k].type : links[source].type);
    if (entry.name.empty()) entry.name = entries_[source].name;
    if (entry.file == 0) entry.file = entries_[source].file;
    if (entry.line == 0) entry.line = entries_[source].line;
    if (entry.tag == Tag::variable && !entry.symbol.empty()) by_symbol_[entry.symbol] = k;
    if (entry.tag == Tag::function && !entry.first_label.empty()) {
      by_symbol_[links[source].linkage_name.empty() ? entry.name : links[source].linkage_name] = k;
    }
  }
}

const DebugEntry* DebugInfo::find(std::string_view symbol) const {
  const auto found = by_symbol_.find(symbol);
  return found == by_symbol_.end() ? nullptr : &entries_[found->second];
}

}  // namespace warpwalk::ptx
