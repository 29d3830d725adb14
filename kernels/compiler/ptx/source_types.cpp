#include "kernels/compiler/ptx/source_types.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>

namespace warpwalk::ptx {
namespace {

// A struct with more scalars than this, such as a library's scratch space, is shown as plain words.
constexpr std::size_t max_fields = 256;
// A kernel's parameters have at most 32 KiB.
constexpr std::size_t max_leaves = 1U << 15;

constexpr std::uint8_t encoding_boolean = 2;
constexpr std::uint8_t encoding_float = 4;
constexpr std::uint8_t encoding_signed = 5;
constexpr std::uint8_t encoding_signed_char = 6;

bool is_wrapper(Tag tag) {
  return tag == Tag::alias || tag == Tag::const_type || tag == Tag::volatile_type ||
         tag == Tag::restrict_type;
}

bool is_pointer(Tag tag) {
  return tag == Tag::pointer || tag == Tag::reference || tag == Tag::rvalue_reference;
}

std::optional<Scalar> integer(std::uint64_t size, bool has_sign) {
  switch (size) {
    case 1: return has_sign ? Scalar::i8 : Scalar::u8;
    case 2: return has_sign ? Scalar::i16 : Scalar::u16;
    case 4: return has_sign ? Scalar::i32 : Scalar::u32;
    case 8: return has_sign ? Scalar::i64 : Scalar::u64;
    default: return std::nullopt;
  }
}

// __nv_fp8x4_e4m3 holds four __nv_fp8_e4m3 in one integer. An fp4 pack has two to a byte, so stays an
// integer.
std::optional<Scalar> packed_scalar(std::string name) {
  if (!name.starts_with("__nv_fp8x") && !name.starts_with("__nv_fp6x")) return std::nullopt;
  return narrow_float_named(name.erase(name.find('x'), 2));
}

Layout plain_words(std::uint64_t bytes) {
  return layout_of(bytes % 4 == 0 && bytes > 0 ? Scalar::u32 : Scalar::u8);
}

std::uint64_t product(const std::vector<std::uint64_t>& extents) {
  return std::accumulate(extents.begin(), extents.end(), std::uint64_t{1}, std::multiplies<>());
}

std::string brackets(const std::vector<std::uint64_t>& extents) {
  return extents.empty() ? "" : fmt::format("[{}]", fmt::join(extents, "]["));
}

}  // namespace

const DebugEntry* SourceTypes::bare(std::uint32_t type) const {
  while (type != no_index && is_wrapper(debug_.at(type).tag)) type = debug_.at(type).type;
  return type == no_index ? nullptr : &debug_.at(type);
}

bool SourceTypes::is_const(std::uint32_t type) const {
  for (; type != no_index && is_wrapper(debug_.at(type).tag); type = debug_.at(type).type) {
    if (debug_.at(type).tag == Tag::const_type) return true;
  }
  return false;
}

std::string SourceTypes::name(std::uint32_t type) const {
  const DebugEntry* entry = bare(type);
  if (entry == nullptr) return "void";
  if (is_pointer(entry->tag)) {
    const std::uint32_t item = element(entry->type);
    const std::string sign = entry->tag == Tag::pointer ? "*" : "&";
    const std::string rows = brackets(extents(entry->type));
    return (is_const(entry->type) || is_const(item) ? "const " : "") + name(item) +
           (rows.empty() ? sign : fmt::format(" ({}){}", sign, rows));
  }
  if (entry->tag == Tag::array) return name(element(type)) + brackets(extents(type));
  std::string text = entry->name.empty() ? debug_.at(type).name : entry->name;
  constexpr std::string_view dynamic_extent = ",18446744073709551615UL";
  if (const std::size_t at = text.find(dynamic_extent); at != std::string::npos) {
    text.erase(at, dynamic_extent.size());
  }
  return text;
}

std::uint64_t SourceTypes::size(std::uint32_t type) const {
  const DebugEntry* entry = bare(type);
  if (entry == nullptr) return 0;
  if (is_pointer(entry->tag)) return sizeof(Address);
  return entry->tag == Tag::array ? product(extents(type)) * size(element(type)) : entry->size;
}

std::optional<Scalar> SourceTypes::scalar(std::uint32_t type) const {
  const DebugEntry* entry = bare(type);
  if (entry == nullptr) return std::nullopt;
  if (is_pointer(entry->tag)) return Scalar::pointer;
  if (const std::optional<Scalar> narrow = narrow_float_named(entry->name)) return narrow;
  if (entry->tag == Tag::enumeration) return integer(entry->size, true);
  if (entry->tag != Tag::base_type) return std::nullopt;
  if (entry->encoding == encoding_boolean) return Scalar::boolean;
  if (entry->encoding == encoding_float) return entry->size == 4 ? Scalar::f32 : Scalar::f64;
  return integer(entry->size, entry->encoding == encoding_signed || entry->encoding == encoding_signed_char);
}

std::uint32_t SourceTypes::element(std::uint32_t type) const {
  const DebugEntry* entry = bare(type);
  return entry != nullptr && entry->tag == Tag::array ? element(entry->type) : type;
}

std::vector<std::uint64_t> SourceTypes::extents(std::uint32_t type) const {
  std::vector<std::uint64_t> result;
  for (const DebugEntry* entry = bare(type); entry != nullptr && entry->tag == Tag::array;
       entry = bare(entry->type)) {
    for (const std::uint32_t child : entry->children) result.push_back(debug_.at(child).count);
  }
  return result;
}

void SourceTypes::flatten_array(const Leaf& node, Spans spans, std::vector<Leaf>& leaves) const {
  const std::vector<std::uint64_t> shape = extents(node.type);
  const std::uint32_t item = element(node.type);
  const std::uint64_t count = std::min<std::uint64_t>(product(shape), max_leaves);
  for (std::uint64_t k = 0; k < count && leaves.size() < max_leaves; ++k) {
    std::string indices;
    std::uint64_t rest = k;
    for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
      indices.insert(0, fmt::format("[{}]", rest % shape[axis]));
    }
    flatten({node.path + indices, node.offset + (k * size(item)), item}, spans, leaves);
  }
}

void SourceTypes::flatten(const Leaf& node, Spans spans, std::vector<Leaf>& leaves) const {
  const DebugEntry* entry = bare(node.type);
  if (entry == nullptr) return;
  if (scalar_of(node) || (spans == Spans::whole && entry->name.starts_with("span<") && entry->size > 1)) {
    leaves.push_back(node);
    return;
  }
  if (entry->tag == Tag::array) {
    flatten_array(node, spans, leaves);
    return;
  }
  if (const std::optional<Scalar> packed = packed_scalar(entry->name)) {
    for (std::uint64_t k = 0; k < std::min<std::uint64_t>(entry->size, 4); ++k)
      leaves.push_back({node.path + '.' + "xyzw"[k], node.offset + k, node.type, packed});
    return;
  }
  // Of members that overlap, as in a union or a run of bit fields, the first stands for all.
  std::uint64_t free_from = 0;
  for (const std::uint32_t child : entry->children) {
    const DebugEntry& member = debug_.at(child);
    if ((member.tag != Tag::member && member.tag != Tag::inheritance) || member.offset < free_from) continue;
    if (member.offset + size(member.type) > entry->size) continue;
    const bool is_base = member.name.empty() || member.name.starts_with("__b_");
    const std::size_t before = leaves.size();
    flatten({is_base ? node.path : node.path + '.' + member.name, node.offset + member.offset, member.type},
            spans, leaves);
    if (leaves.size() > before)
      free_from = leaves.back().offset + (leaves.back().packed ? 1 : size(leaves.back().type)) - node.offset;
  }
}

Layout SourceTypes::layout(std::uint32_t type) const {
  std::vector<Leaf> leaves;
  flatten({"", 0, type}, Spans::opened, leaves);
  Layout result{name(type), static_cast<std::uint32_t>(size(type))};
  if (result.size == 0 || leaves.empty() || leaves.size() > max_fields) return plain_words(size(type));
  for (Leaf& leaf : leaves) {
    result.fields.push_back({std::move(leaf.path), static_cast<std::uint32_t>(leaf.offset),
                             scalar_of(leaf).value_or(Scalar::u8)});
  }
  return result;
}

Array SourceTypes::array(std::uint32_t type, std::uint64_t bytes) const {
  Array result{.element = type == no_index ? plain_words(bytes) : layout(element(type)), .size = bytes};
  result.extents = extents(type);
  if (product(result.extents) * result.element.size != bytes) result.extents = {result.length()};
  return result;
}

std::vector<ParameterPart> SourceTypes::parts(std::uint32_t type, const std::string& path) const {
  std::vector<Leaf> leaves;
  flatten({path, 0, type}, Spans::whole, leaves);
  std::vector<ParameterPart> result;
  for (const Leaf& leaf : leaves) {
    std::vector<Leaf> inner;  // A span's pointer, then its length unless that is fixed.
    flatten(leaf, Spans::opened, inner);
    if (inner.empty()) continue;
    ParameterPart part{.name = leaf.path,
                       .offset = static_cast<std::uint32_t>(inner[0].offset),
                       .scalar = scalar_of(inner[0]).value_or(Scalar::u8)};
    if (part.scalar == Scalar::pointer) {
      const std::uint32_t pointee = element(bare(inner[0].type)->type);
      part.pointee = layout(pointee);
      part.read_only = is_const(pointee);
    }
    if (inner.size() > 1) part.length_offset = static_cast<std::uint32_t>(inner[1].offset);
    result.push_back(std::move(part));
  }
  return result;
}

}  // namespace warpwalk::ptx
