#include "kernels/compiler/ir/debug_entries.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

namespace warpwalk::ir {
namespace {

using ptx::Tag;

constexpr Tag unit_tag{0x11};
constexpr Tag record_tag{0x13};

constexpr auto type_tags = std::to_array<std::pair<std::string_view, Tag>>({
    {"DW_TAG_array_type", Tag::array},
    {"DW_TAG_enumeration_type", Tag::enumeration},
    {"DW_TAG_pointer_type", Tag::pointer},
    {"DW_TAG_reference_type", Tag::reference},
    {"DW_TAG_rvalue_reference_type", Tag::rvalue_reference},
    {"DW_TAG_typedef", Tag::alias},
    {"DW_TAG_const_type", Tag::const_type},
    {"DW_TAG_volatile_type", Tag::volatile_type},
    {"DW_TAG_restrict_type", Tag::restrict_type},
});

std::uint8_t encoding_named(std::string_view name) {
  if (name == "DW_ATE_boolean") return 2;
  if (name == "DW_ATE_float") return 4;
  return name.starts_with("DW_ATE_signed") ? 5 : 7;
}

// NVRTC writes "span<float,4>".
std::string without_spaced_commas(std::string name) {
  for (std::size_t at = 0; (at = name.find(", ", at)) != std::string::npos;) name.erase(++at, 1);
  return name;
}

}  // namespace

DebugEntries::DebugEntries(const Metadata& metadata, const std::vector<SourceFile>& user_files)
    : entries{{.tag = unit_tag}}, metadata_(metadata), user_files_(user_files) {}

std::uint32_t DebugEntries::file_number(const Node& node) {
  const auto [known, is_new] = file_numbers_.try_emplace(metadata_.file_of(node));
  const auto plain = [](const std::string& name) { return std::filesystem::path(name).lexically_normal(); };
  for (std::uint32_t k = 0; is_new && k < user_files_.size() && known->second == 0; ++k) {
    if (plain(user_files_[k].name) == plain(known->first)) known->second = k + 1;
  }
  return known->second;
}

bool DebugEntries::mentions_file(std::uint32_t number) const {
  return std::ranges::any_of(file_numbers_, [&](const auto& file) { return file.second == number; });
}

std::uint64_t DebugEntries::size_of(std::uint32_t type) const {
  while (type != no_index && entries[type].size == 0) type = entries[type].type;
  return type == no_index ? 0 : entries[type].size;
}

std::uint32_t DebugEntries::append(std::uint32_t parent, ptx::DebugEntry entry) {
  const auto index = static_cast<std::uint32_t>(entries.size());
  entries.push_back(std::move(entry));
  entries[parent].children.push_back(index);
  return index;
}

std::uint32_t DebugEntries::add(std::uint32_t parent, Tag tag, const Node& node) {
  const bool is_typed = tag == Tag::variable || tag == Tag::parameter;
  return append(parent, {.tag = tag,
                         .name = without_spaced_commas(node.text("name")),
                         .type = is_typed ? type_entry(metadata_.at(node, "type")) : no_index,
                         .file = file_number(node),
                         .line = static_cast<std::uint32_t>(node.number("line"))});
}

void DebugEntries::add_global(const Global& global, const std::string& symbol, const Node* element) {
  const Node& variable = metadata_.at(metadata_.at(global.debug), "var");
  if (!variable.word("name").empty() && !global.name.starts_with("_ZTV")) {
    const std::uint32_t index = add(0, Tag::variable, variable);
    entries[index].symbol = symbol;
  } else if (global.space == shared_space) {
    const Type& type = *global.initial.type;
    append(0, {.tag = Tag::variable,
               .name = source_name(global.name),
               .type = element != nullptr ? array_entry(type_entry(*element), 0) : type_entry(type),
               .file = 1,
               .line = 1,
               .symbol = symbol});
  }
}

std::uint32_t DebugEntries::array_entry(std::uint32_t element, std::uint64_t count) {
  if (element == no_index) return no_index;
  const std::uint32_t array = append(0, {.tag = Tag::array, .type = element});
  append(array, {.tag = Tag::subrange, .count = count});
  return array;
}

std::uint32_t DebugEntries::type_entry(const Type& type) {
  if (type.kind == Type::Kind::record) {
    const Node* record = metadata_.find_record(type.name.substr(type.name.rfind(':') + 1));
    return record != nullptr ? type_entry(*record) : no_index;
  }
  if (type.kind == Type::Kind::pointer) return append(0, {.tag = Tag::pointer});
  if (type.kind == Type::Kind::array) return array_entry(type_entry(type.member(0)), type.count);
  if (type.kind == Type::Kind::floating)
    return append(0, {.tag = Tag::base_type,
                      .name = type.size == 4 ? "float" : "double",
                      .size = type.size,
                      .encoding = encoding_named("DW_ATE_float")});
  const std::string name = type.size == 1   ? "char"
                           : type.size == 2 ? "short"
                           : type.size == 4 ? "int"
                                            : "long long";
  return append(
      0,
      {.tag = Tag::base_type, .name = name, .size = type.size, .encoding = encoding_named("DW_ATE_signed")});
}

std::uint32_t DebugEntries::type_entry(const Node& node) {
  if (node.kind.empty()) return no_index;
  if (const auto known = types_.find(&node); known != types_.end()) return known->second;
  Tag tag = node.kind == "DIBasicType" ? Tag::base_type : record_tag;
  for (const auto& [name, other] : type_tags) {
    if (node.word("tag") == name) tag = other;
  }
  const std::uint32_t index = types_[&node] = add(0, tag, node);
  const std::uint32_t base = type_entry(metadata_.at(node, "baseType"));
  entries[index].type = base;
  entries[index].size = node.number("size") / 8;
  entries[index].encoding = encoding_named(node.word("encoding"));
  for (const std::string_view member : metadata_.at(node, "elements").items)
    add_member(index, metadata_.at(member));
  return index;
}

void DebugEntries::add_member(std::uint32_t parent, const Node& node) {
  if (node.kind == "DISubrange") append(parent, {.tag = Tag::subrange, .count = node.number("count")});
  const bool is_base = node.word("tag") == "DW_TAG_inheritance";
  if ((!is_base && node.word("tag") != "DW_TAG_member") || node.has_flag("DIFlagStaticMember")) return;
  const std::uint32_t type = type_entry(metadata_.at(node, "baseType"));
  std::uint64_t offset = node.number("offset") / 8;
  // A bit field lies in a whole number of its type.
  if (node.has_flag("DIFlagBitField")) offset -= offset % std::max<std::uint64_t>(size_of(type), 1);
  append(parent, {.tag = is_base ? Tag::inheritance : Tag::member,
                  .name = node.text("name"),
                  .type = type,
                  .offset = offset});
}

}  // namespace warpwalk::ir
