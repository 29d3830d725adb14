// Just enough of C++ to find a line's expressions, since a trace holds no constants. What it cannot read, it
// leaves out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::replay {

struct Expression {
  enum class Kind : std::uint8_t {
    number,
    name,       // With its members: "blockIdx.x", "x.size()".
    group,      // (parts[0])
    prefix,     // text parts[0]
    cast,       // (text)parts[0]
    infix,      // parts[0] text parts[1]
    choice,     // parts[0] ? parts[1] : parts[2]
    call,       // text(parts...)
    subscript,  // parts[0][parts[1]]
    member,     // parts[0].text
  };
  Kind kind = Kind::number;
  std::string text;
  std::vector<Expression> parts;
};

// `expression` written out, with `parts` in place of its own.
std::string written_with(const Expression& expression, const std::vector<std::string>& parts);
std::string to_string(const Expression& expression);

struct SourceAssignment {
  Expression target;
  std::optional<Expression> value;  // For `a += b`, this is `a + b`. None if it cannot be read.
  bool compound = false;
  bool advances_loop = false;  // It is in the third clause of a `for`.
};

struct LineCode {
  std::vector<SourceAssignment> assignments;
  std::vector<Expression> subscripts;
  // Of an `if` or a loop, where nothing else on the line can branch.
  std::optional<Expression> condition;
};

// Of the token, comment or blank that opens the text.
std::size_t token_length(std::string_view text);

struct SourceToken {
  std::string_view text;
  std::uint32_t line = 0;
  bool in_directive = false;
};

class SourceCode {
 public:
  // The text must outlive it.
  explicit SourceCode(std::string_view text);

  [[nodiscard]] LineCode line(std::uint32_t number) const;

  // What a macro or a constant stands for, if the file defines it just once and nothing can override that.
  [[nodiscard]] std::optional<Expression> constant(std::string_view name) const;

 private:
  std::vector<SourceToken> tokens_;
};

}  // namespace warpwalk::replay
