// Enough of a preprocessor to read sizes in host code.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kernels/compiler/pruning/source_tree.hpp"

namespace warpwalk::suggestion {

using compiler::Token;
using compiler::TokenSpan;
using pruning::SourceTree;

// Numbers to read in place of the source's constants. Each constant goes by where its text starts.
using Replacements = std::map<const char*, std::string>;

// The parts between the commas that no bracket holds.
std::vector<TokenSpan> split_at(TokenSpan tokens, std::string_view separator = ",");

// The last token of what opens at `at`: a bracket, or a template's arguments. Otherwise `at`.
std::size_t end_of_group(TokenSpan tokens, std::size_t at);

class Expansion {
 public:
  // Keeps references to both.
  Expansion(const SourceTree& tree, const Replacements& replacements);

  // Less what #ifdef rules out. A macro's numbers become literals, to tell them from those written in place.
  // One that holds statements, as an error check does, is left to be read as a call unless it launches.
  [[nodiscard]] std::vector<Token> expanded(TokenSpan tokens, const SourceTree::File& file) const;

  struct Macro {
    bool takes_arguments = false;
    std::vector<TokenSpan> parameters;
    TokenSpan body;
    bool is_ambiguous = false;  // It has several definitions, and an #if chooses.
  };

  std::map<std::string_view, Macro> macros;

 private:
  struct Skipped {
    const SourceTree::File* file = nullptr;
    int first_line = 0;
    int last_line = 0;
  };

  void read_file(const SourceTree::File& file, std::vector<const SourceTree::File*>& done);
  void define(TokenSpan directive);
  void append(TokenSpan tokens, std::vector<Token>& result, int depth) const;
  [[nodiscard]] std::vector<Token> body_of(const Macro& macro, const std::vector<TokenSpan>& arguments) const;

  const SourceTree& tree_;
  const Replacements& replacements_;
  std::vector<Skipped> skipped_;
  mutable std::size_t expanded_tokens_ = 0;
};

}  // namespace warpwalk::suggestion
