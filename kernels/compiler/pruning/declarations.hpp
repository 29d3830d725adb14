// Cuts a file into its declarations, and tells device code from host code. It goes by the look of the tokens,
// since the file may be a snippet with gaps, statements and prose in it.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/compiler/pruning/macros.hpp"
#include "kernels/compiler/tokens.hpp"

namespace warpwalk::pruning {

struct Declaration {
  enum class Kind : std::uint8_t {
    kernel,
    device,  // A function or variable that is marked for the device.
    common,  // A type, a constant, a constexpr function or a using: for either side.
    host,    // Or a statement, or anything else.
  };

  TokenSpan tokens;
  Kind kind = Kind::host;
  Words names;  // What it declares. None where anything may need it, as with an operator.
  bool is_function = false;
  bool is_template = false;
  bool is_class = false;
  std::vector<Declaration> host_members;  // A class's functions that are not marked for the device.
};

// Its name, for a message.
std::string_view title_of(const Declaration& declaration);

// In order. The braces and heads of namespaces and of extern "C" belong to none of them.
std::vector<Declaration> declarations_in(TokenSpan code, const Macros& macros);

}  // namespace warpwalk::pruning
