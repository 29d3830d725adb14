#include "kernels/programs/host_variables.hpp"

#include <elf.h>

#include <map>
#include <unordered_map>

namespace warpwalk::programs {
namespace {

// DWARF's own numbers.
namespace dwarf {
constexpr std::uint64_t array_type = 0x01, subrange_type = 0x21, subprogram = 0x2e, lexical_block = 0x0b;
constexpr std::uint64_t location = 0x02, byte_size = 0x0b, low_pc = 0x11, high_pc = 0x12, upper_bound = 0x2f,
                        abstract_origin = 0x31, specification = 0x47, type = 0x49;
constexpr std::uint64_t op_addr = 0x03, op_fbreg = 0x91;
}  // namespace dwarf

// Gives zeros once its bytes have run out.
class DwarfReader {
 public:
  explicit DwarfReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] const char* position() const { return rest_.data(); }

  std::string_view take(std::uint64_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <typename Value>
  Value fixed() {
    Value value{};
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  std::uint64_t leb128(bool is_signed = false) {
    std::uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = fixed<std::uint8_t>();
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return is_signed && byte >= 0x40 ? number | (~std::uint64_t{0x7f} << shift) : number;
    }
    return number;
  }

  struct Attribute {
    std::uint64_t number = 0;
    std::string_view block;
    bool is_constant = false;
  };

  Attribute attribute(std::uint64_t form) {
    switch (form) {
      case 0x0b: return {fixed<std::uint8_t>(), {}, true};   // data1
      case 0x05: return {fixed<std::uint16_t>(), {}, true};  // data2
      case 0x06: return {fixed<std::uint32_t>(), {}, true};  // data4
      case 0x07: return {fixed<std::uint64_t>(), {}, true};  // data8
      case 0x0d: return {leb128(true), {}, true};            // sdata
      case 0x0f: return {leb128(), {}, true};                // udata
      case 0x01: return {fixed<std::uint64_t>()};            // addr
      case 0x0c: return {fixed<std::uint8_t>()};             // flag
      case 0x0e:                                             // strp
      case 0x13:                                             // ref4
      case 0x17: return {fixed<std::uint32_t>()};            // sec_offset
      case 0x19: return {};                                  // flag_present
      case 0x08: return {0, take(rest_.find('\0') + 1)};     // string
      case 0x0a: return {0, take(fixed<std::uint8_t>())};    // block1
      case 0x03: return {0, take(fixed<std::uint16_t>())};   // block2
      case 0x04: return {0, take(fixed<std::uint32_t>())};   // block4
      case 0x18: return {0, take(leb128())};                 // exprloc
      default: return {0, take(rest_.size())};               // Of unknown size, so the unit ends here.
    }
  }

 private:
  std::string_view rest_;
};

std::string_view from_offset(std::string_view bytes, std::uint64_t offset) {
  return bytes.substr(std::min<std::uint64_t>(offset, bytes.size()));
}

std::string_view elf_section(std::string_view file, std::string_view name) {
  const auto header = DwarfReader(file).fixed<Elf64_Ehdr>();
  const auto section = [&](std::uint64_t index) {
    return DwarfReader(from_offset(file, header.e_shoff + (index * header.e_shentsize))).fixed<Elf64_Shdr>();
  };
  const std::string_view names = from_offset(file, section(header.e_shstrndx).sh_offset);
  for (std::uint64_t index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr each = section(index);
    const std::string_view own = from_offset(names, each.sh_name);
    if (own.substr(0, own.find('\0')) == name && (each.sh_flags & SHF_COMPRESSED) == 0)
      return from_offset(file, each.sh_offset).substr(0, each.sh_size);
  }
  return {};
}

struct DwarfShape {
  std::uint64_t tag = 0;
  bool has_children = false;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> attributes;  // Each with its form.
};

std::map<std::uint64_t, DwarfShape> read_shapes(DwarfReader reader) {
  std::map<std::uint64_t, DwarfShape> shapes;
  while (const std::uint64_t code = reader.leb128()) {
    DwarfShape& shape = shapes[code];
    shape.tag = reader.leb128();
    shape.has_children = reader.fixed<std::uint8_t>() != 0;
    for (std::uint64_t name = reader.leb128(), form = reader.leb128(); name != 0;
         name = reader.leb128(), form = reader.leb128())
      shape.attributes.emplace_back(name, form);
  }
  return shapes;
}

struct DwarfEntry {
  std::uint64_t tag = 0;
  std::uint64_t size = 0;
  std::uint64_t size_from = 0;  // Its type, or else its declaration.
  std::uint64_t count = 1;      // Of an array or a dimension. 0 if that is not fixed.
  std::string_view location;
  std::uint64_t first_instruction = 0;
  std::uint64_t instructions = 0;
};

DwarfEntry read_entry(DwarfReader& reader, const DwarfShape& shape) {
  DwarfEntry entry{.tag = shape.tag, .count = shape.tag == dwarf::subrange_type ? 0U : 1U};
  for (const auto& [name, form] : shape.attributes) {
    const DwarfReader::Attribute value = reader.attribute(form);
    const bool is_declaration = name == dwarf::abstract_origin || name == dwarf::specification;
    if (name == dwarf::type || (is_declaration && entry.size_from == 0)) entry.size_from = value.number;
    if (name == dwarf::byte_size && value.is_constant) entry.size = value.number;
    if (name == dwarf::upper_bound && value.is_constant) entry.count = value.number + 1;
    if (name == dwarf::location) entry.location = value.block;
    if (name == dwarf::low_pc) entry.first_instruction = value.number;
    if (name == dwarf::high_pc) entry.instructions = value.number;
  }
  return entry;
}

using DwarfEntries = std::unordered_map<std::uint64_t, DwarfEntry>;  // By offset in the unit.

std::uint64_t size_in_bytes(const DwarfEntries& entries, const DwarfEntry& variable) {
  constexpr int most_links = 64;
  const DwarfEntry* entry = &variable;
  std::uint64_t count = 1;
  for (int link = 0; entry->size == 0; ++link) {
    const auto next = entries.find(entry->size_from);
    if (next == entries.end() || link == most_links) return 0;
    count *= entry->count;
    entry = &next->second;
  }
  return count * entry->size;
}

DwarfEntries read_entries(DwarfReader unit, const char* start, std::string_view abbreviations) {
  DwarfEntries entries;
  if (unit.fixed<std::uint16_t>() != 4) return entries;
  const auto shapes = read_shapes(DwarfReader(from_offset(abbreviations, unit.fixed<std::uint32_t>())));
  unit.take(1);  // The size of an address.
  std::vector<DwarfEntry*> open;
  while (!unit.at_end()) {
    const auto offset = static_cast<std::uint64_t>(unit.position() - start);
    const auto shape = shapes.find(unit.leb128());
    if (shape == shapes.end()) {
      if (!open.empty()) open.pop_back();
      continue;
    }
    DwarfEntry& entry = entries[offset] = read_entry(unit, shape->second);
    if (!open.empty() && open.back()->tag == dwarf::array_type) open.back()->count *= entry.count;
    // A block whose code is in several pieces counts as all that is around it.
    const bool is_scope =
        entry.tag == dwarf::subprogram || (entry.tag == dwarf::lexical_block && entry.instructions != 0);
    if (!open.empty() && !is_scope) {
      entry.first_instruction = open.back()->first_instruction;
      entry.instructions = open.back()->instructions;
    }
    if (shape->second.has_children) open.push_back(&entry);
  }
  return entries;
}

void add_variables(const DwarfEntries& entries, std::vector<HostVariable>& variables) {
  for (const auto& [offset, entry] : entries) {
    DwarfReader expression(entry.location);
    HostVariable variable;
    const std::uint64_t operation = expression.fixed<std::uint8_t>();
    if (operation == dwarf::op_addr) variable.offset = expression.fixed<std::uint64_t>();
    // Code that the linker dropped is at 0.
    if (operation == dwarf::op_fbreg && entry.first_instruction != 0)
      variable = {expression.leb128(true), 0, entry.first_instruction,
                  entry.first_instruction + entry.instructions};
    if (variable.offset == 0 || !expression.at_end()) continue;
    variable.size = size_in_bytes(entries, entry);
    if (variable.size != 0) variables.push_back(variable);
  }
}

}  // namespace

std::vector<HostVariable> read_host_variables(std::string_view executable) {
  const std::string_view abbreviations = elf_section(executable, ".debug_abbrev");
  std::vector<HostVariable> variables;
  for (DwarfReader info(elf_section(executable, ".debug_info")); !info.at_end();) {
    const char* start = info.position();
    const DwarfReader unit(info.take(info.fixed<std::uint32_t>()));
    add_variables(read_entries(unit, start, abbreviations), variables);
  }
  return variables;
}

}  // namespace warpwalk::programs
