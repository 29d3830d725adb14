// The compiler's own words in a message that quotes them.
#pragma once

#include <string>

#include "kernels/base/message.hpp"

namespace warpwalk::compiler {

inline const std::string& compilers_words(const Message& message) {
  return message.arguments.empty() ? message.value : compilers_words(message.arguments[0]);
}

}  // namespace warpwalk::compiler
