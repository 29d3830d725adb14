// Global variables, and the choice of what to translate.
#include <fmt/ranges.h>

#include "kernels/base/memory_size.hpp"
#include "kernels/base/words.hpp"
#include "kernels/compiler/ir/dwarf.hpp"
#include "kernels/compiler/ir/extern_arrays.hpp"
#include "kernels/compiler/ir/translation.hpp"
#include "messages/clang.hpp"

namespace warpwalk::ir {
namespace {

void add_to_image(const Value& value, std::uint64_t offset, Image& image) {
  if (value.kind == Value::Kind::expression) throw Unreadable{"arithmetic on addresses in an initial value"};
  const auto put = [&](std::uint64_t at, Bits byte) {
    if (byte == 0 && value.kind != Value::Kind::global) return;
    image.bytes.resize(memory_size(offset + at + 1));
    image.bytes.back() = static_cast<std::uint8_t>(byte);
  };
  if (value.kind == Value::Kind::global) {
    image.addresses[offset] = value;
    put(sizeof(Address) - 1, 0);
  } else if (value.kind == Value::Kind::text) {
    for (std::size_t k = 0; k < value.name.size(); ++k) put(k, static_cast<unsigned char>(value.name[k]));
  } else if (value.kind == Value::Kind::number) {
    for (std::uint32_t k = 0; 8 * k < value.type->bits; ++k)
      put(k, ((k < 8 ? value.bits : value.high) >> (8 * (k % 8))) & 0xff);
  }
  for (std::size_t k = 0; k < value.items.size(); ++k)
    add_to_image(value.items[k], offset + value.type->offset_of(k), image);
}

}  // namespace

Image image_of(const Value& initial) {
  Image image;
  add_to_image(initial, 0, image);
  return image;
}

ModuleTranslation::ModuleTranslation(const Module& parsed, const std::vector<SourceFile>& user_files,
                                     bool is_optimised)
    : module(parsed), optimises(is_optimised), debug(parsed.metadata, user_files), user_files_(user_files) {
  const auto annotated = module.globals.find("llvm.global.annotations");
  if (annotated == module.globals.end()) return;
  for (const Value& annotation : annotated->second.initial.items)
    constants_.insert(annotation.items.at(0).name);
}

std::string ModuleTranslation::symbol(const std::string& name) {
  if (wanted_.insert(name).second) pending_.emplace_back(name, place_);
  std::string plain = name;
  std::ranges::replace_if(plain, [](char c) { return c > 0 && !words::is_name_character(c); }, '$');
  return plain;
}

void ModuleTranslation::refuse(std::string_view what) const {
  throw InputError(user_files_.at(place_.file).name, static_cast<int>(place_.line), msg::clang_lacks(what));
}

void ModuleTranslation::move_to(const Node& node) {
  if (const std::uint32_t file = debug.file_number(node); file != 0)
    place_ = {file - 1, static_cast<std::uint32_t>(node.number("line"))};
}

std::string ModuleTranslation::translate_global(const Global& global) {
  move_to(module.metadata.at(module.metadata.at(global.debug), "var"));
  if (!global.unreadable.empty()) refuse(global.unreadable);
  const Image image = image_of(global.initial);
  std::vector<std::string> bytes;
  for (const std::uint8_t byte : image.bytes) bytes.push_back(std::to_string(byte));
  for (const auto& [offset, address] : image.addresses) {
    for (std::uint32_t k = 0; k < sizeof(Address); ++k) {
      bytes[offset + k] = fmt::format("{:#x}({}+{})", Bits{0xff} << (8 * k), symbol(address.name),
                                      static_cast<std::int64_t>(address.bits));
    }
  }
  debug.add_global(global, symbol(global.name),
                   global.is_external ? extern_element(module, global.name) : nullptr);
  const char* space = global.space == shared_space       ? "shared"
                      : constants_.contains(global.name) ? "const"
                                                         : "global";
  return fmt::format("{}.{} .align {} .b8 {}[{}]{};\n", global.is_external ? ".extern " : "", space,
                     global.alignment, symbol(global.name), global.initial.type->size,
                     bytes.empty() ? "" : fmt::format(" = {{{}}}", fmt::join(bytes, ",")));
}

std::string ModuleTranslation::run() {
  for (const auto& [name, function] : module.functions) {
    if (function.is_kernel) symbol(name);
  }
  for (const auto& [name, global] : module.globals) {
    const Node& variable = module.metadata.at(module.metadata.at(global.debug), "var");
    // Line tables describe no variable.
    const bool is_users = optimises ? !global.is_external && !global.is_literal && !name.starts_with("__")
                                    : debug.file_number(variable) != 0;
    if (global.space != 0 && global.space != shared_space && is_users) symbol(name);
  }
  std::string text;
  while (!pending_.empty()) {
    const std::string name = pending_.back().first;
    place_ = pending_.back().second;
    pending_.pop_back();
    const auto function = module.functions.find(name);
    try {
      if (const auto global = module.globals.find(name); global != module.globals.end()) {
        text += translate_global(global->second);
      } else if (function == module.functions.end() || function->second.blocks.empty()) {
        text += fmt::format(".extern .func {};\n", symbol(name));
      } else {
        text += FunctionTranslation(*this, function->second).run();
      }
    } catch (const Unreadable& unreadable) {
      refuse(unreadable.word);
    }
  }
  return optimises ? text : text + dwarf_sections(debug.entries);
}

}  // namespace warpwalk::ir
