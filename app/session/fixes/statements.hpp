// The statements in a source's functions, read from its tokens. Macros are not expanded, so this may misread
// code: it only proposes places, and the compiler and a run judge them.
#pragma once

#include <compare>
#include <cstdint>
#include <string_view>
#include <vector>

#include "kernels/compiler/tokens.hpp"
#include "kernels/trace/kernel.hpp"

namespace warpwalk::fixes {

struct Statement {
  // The body of a branch or loop is a block, even if it has no braces.
  enum class Kind : std::uint8_t { simple, block, bare_block, branch, loop };

  Kind kind = Kind::simple;
  std::size_t first = 0;  // Its tokens.
  std::size_t last = 0;
  std::uint32_t parent = no_index;
  std::vector<std::uint32_t> children;

  [[nodiscard]] bool is_block() const { return kind == Kind::block || kind == Kind::bare_block; }
};

// The place before a block's `index`th statement, or at its end.
struct Gap {
  std::uint32_t block = 0;
  std::size_t index = 0;

  [[nodiscard]] Gap next() const { return {block, index + 1}; }
  auto operator<=>(const Gap&) const = default;
};

// The gap before a statement, after those before each statement around it.
using Nesting = std::vector<Gap>;

class Statements {
 public:
  // The source must outlive it.
  explicit Statements(std::string_view source);

  [[nodiscard]] std::string_view source() const { return source_; }
  [[nodiscard]] compiler::TokenSpan tokens() const { return tokens_; }
  [[nodiscard]] const Statement& operator[](std::uint32_t index) const { return statements_.at(index); }
  [[nodiscard]] const std::vector<std::uint32_t>& functions() const { return functions_; }
  [[nodiscard]] const Statement& after(Gap gap) const {
    return statements_[statements_.at(gap.block).children.at(gap.index)];
  }
  [[nodiscard]] std::size_t token_before(Gap gap) const;
  [[nodiscard]] bool is_loop_body(std::uint32_t block) const;

  // For each innermost statement on the line.
  [[nodiscard]] std::vector<Nesting> on_line(std::uint32_t line) const;

 private:
  std::uint32_t add(Statement::Kind kind, std::size_t first, std::uint32_t parent);
  // Each returns the token after what it has read, which is at most `end`.
  std::size_t read(std::size_t at, std::size_t end, std::uint32_t parent);
  std::size_t read_body(std::size_t at, std::size_t end, std::uint32_t parent);
  [[nodiscard]] std::size_t skip(std::size_t at, std::size_t end) const;
  [[nodiscard]] std::size_t skip_simple(std::size_t at, std::size_t end) const;
  bool collect(std::uint32_t index, int line, Nesting& around, std::vector<Nesting>& found) const;

  std::string_view source_;
  std::vector<compiler::Token> tokens_;
  std::vector<Statement> statements_;
  std::vector<std::uint32_t> functions_;
  int depth_ = 0;
};

}  // namespace warpwalk::fixes
