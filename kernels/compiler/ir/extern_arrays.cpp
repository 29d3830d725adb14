#include "kernels/compiler/ir/extern_arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "kernels/compiler/text.hpp"
#include "kernels/compiler/tokens.hpp"

namespace warpwalk::ir {
namespace {

// __shared__, and the macros that leave such a declaration open.
using SharedWords = std::set<std::string, std::less<>>;

class ExternFinder {
 public:
  ExternFinder(std::string_view source, SharedWords& shared_words)
      : source_(source), shared_words_(shared_words) {
    const compiler::Tokens tokens = compiler::tokenise(source);
    for (const compiler::TokenSpan directive : tokens.directives) {
      if (directive[1] != "define" || directive.size() < 4) continue;
      read(directive.subspan(3));
      if (is_shared_) shared_words_.emplace(directive[2].text);
    }
    read(tokens.code);
  }

  std::map<std::size_t, std::string> insertions;  // By offset.

 private:
  void read(compiler::TokenSpan tokens) {
    is_shared_ = false;
    for (std::size_t k = 0; k < tokens.size(); ++k) {
      const compiler::Token& token = tokens[k];
      if (token == ";" && k > 0) end_declaration(tokens[k - 1]);
      if (token == ";" || token == "{" || token == "=" || token == ")") {
        is_shared_ = false;
        names_.clear();
      }
      is_shared_ = is_shared_ || shared_words_.contains(token.text);
      if (is_shared_ && token == "(") k = std::min(compiler::closing_bracket(tokens, k), tokens.size() - 1);
      // A name that is pasted together is not the token before the brackets.
      if (is_shared_ && token.is_name() && k > 0 && tokens[k - 1] != "#" && k + 2 < tokens.size() &&
          tokens[k + 1] == "[" && tokens[k + 2] == "]")
        names_.push_back(token.text);
    }
    if (!tokens.empty()) end_declaration(tokens.back());  // A macro may leave the semicolon to its user.
  }

  void end_declaration(const compiler::Token& last) {
    const auto end = static_cast<std::size_t>(last.text.data() - source_.data()) + last.text.size();
    for (const std::string_view name : std::exchange(names_, {}))
      insertions[end] += fmt::format("; static_assert(sizeof(__warpwalk_extern<{}>) > 0)", name);
  }

  std::string_view source_;
  SharedWords& shared_words_;
  bool is_shared_ = false;
  std::vector<std::string_view> names_;
};

}  // namespace

void describe_extern_arrays(std::span<SourceFile> files) {
  SharedWords shared_words{"__shared__"};
  // A header comes after the file that includes it, and may have its macros.
  for (SourceFile& file : std::views::reverse(files)) {
    const ExternFinder found(file.text, shared_words);
    for (const auto& [offset, text] : std::views::reverse(found.insertions)) file.text.insert(offset, text);
  }
}

const Node* extern_element(const Module& module, const std::string& symbol) {
  const Metadata& metadata = module.metadata;
  for (const auto& [name, function] : module.functions) {
    if (!compiler::contains(name, "__warpwalk_extern") || function.blocks.empty()) continue;
    const Node* pointer = nullptr;
    for (const Instruction& instruction : function.blocks[0].instructions) {
      if (!instruction.variable.empty()) pointer = &metadata.at(metadata.at(instruction.variable), "type");
      if (pointer != nullptr && instruction.opcode == "store" && !instruction.operands.empty() &&
          instruction.operands[0].name == symbol)
        return &metadata.at(*pointer, "baseType");
    }
  }
  return nullptr;
}

}  // namespace warpwalk::ir
