#include "kernels/compiler/ir/module.hpp"

#include "kernels/base/demangle.hpp"
#include "kernels/compiler/text.hpp"

namespace warpwalk::ir {
namespace {

using AttributeGroups = std::map<std::string_view, std::string_view>;

Global parse_global(std::string_view line, Types& types) {
  Words words(line);
  Global global{unquoted(words.take())};
  try {
    while (!words.accept("global") && !words.accept("constant")) {
      const std::string_view word = words.take();
      if (word.empty()) throw Unreadable{"an alias"};
      if (word == "external") global.is_external = true;
      if (word == "private") global.is_literal = true;
      if (word == "addrspace" && words.accept("(")) global.space = words.take_number();
    }
    const Type* type = types.parse(words);
    global.initial = global.is_external ? Value{.type = type} : parse_value(words, types, type);
  } catch (const Unreadable& unreadable) {
    global.unreadable = unreadable.word;
  }
  while (!words.peek().empty()) {
    const std::string_view word = words.take();
    if (word == "align") global.alignment = words.take_number();
    if (word == "!dbg") global.debug = words.take();
  }
  return global;
}

Function parse_heading(std::string_view line, Types& types, const AttributeGroups& groups) {
  Function function;
  for (Words words(line); !words.peek().empty();) {
    const std::string_view word = words.take();
    if (word == "ptx_kernel") function.is_kernel = true;
    if (word.starts_with('@') && function.name.empty()) function.name = unquoted(word);
    if (word == "!dbg") function.debug = words.take();
    const auto group = groups.find(word);
    for (Words attributes(group == groups.end() ? "" : group->second); !attributes.peek().empty();) {
      if (attributes.take() == "\"nvvm.maxntid\"" && attributes.accept("="))
        function.max_threads = number_in(unquoted(attributes.take()));
    }
  }
  if (line.starts_with("declare")) return function;
  try {
    Words words(line);
    function.result = types.parse(words);
    words.take();
    words.expect("(");
    while (!words.accept(")") && !words.accept("...")) {
      function.parameters.push_back(parse_typed_value(words, types));
      words.accept(",");
    }
  } catch (const Unreadable& unreadable) {
    function.unreadable = unreadable.word;
  }
  return function;
}

void parse_body(std::string_view& text, Types& types, Function& function) {
  while (!text.empty() && !text.starts_with('}')) {
    // A switch has a line for each case.
    const std::size_t last_line = text.starts_with("  switch ") ? text.find("\n  ]") + 1 : 0;
    const std::string_view line = text.substr(0, text.find('\n', last_line));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.empty()) continue;
    if (!line.starts_with(' ') || function.blocks.empty())
      function.blocks.push_back({unquoted(Words(line).peek())});
    if (line.starts_with(' ')) function.blocks.back().instructions.push_back(parse_instruction(line, types));
  }
}

}  // namespace

std::string source_name(const std::string& symbol) {
  const std::string name = symbol.starts_with("_Z") ? demangled(symbol).value_or(symbol) : symbol;
  return name.substr(name.rfind(':') + 1);
}

Module::Module(std::string_view text) {
  AttributeGroups groups;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = compiler::take_line(rest);
    if (line.starts_with('!')) metadata.add(line);
    if (line.starts_with("attributes ")) groups[Words(line.substr(line.find('#'))).peek()] = line;
    if (constexpr std::string_view is = " = type "; line.starts_with('%') && compiler::contains(line, is))
      types.define(Words(line).peek(), line.substr(line.rfind(is) + is.size()));
  }
  while (!text.empty()) {
    const std::string_view line = compiler::take_line(text);
    if (line.starts_with('@')) {
      Global global = parse_global(line, types);
      globals[global.name] = global;
    } else if (line.starts_with("define ") || line.starts_with("declare ")) {
      Function function = parse_heading(line, types, groups);
      if (line.starts_with("define ")) parse_body(text, types, function);
      const std::string name = function.name;
      functions[name] = std::move(function);
    }
  }
}

}  // namespace warpwalk::ir
