// What the user should hear, whether or not the work then fails.
#pragma once

#include <vector>

#include "kernels/base/add_once.hpp"
#include "kernels/base/error.hpp"

namespace warpwalk::launch {

struct Remarks {
  std::vector<Diagnostic> warnings;  // The compiler's.
  std::vector<Message> notices;

  void warn(const Diagnostic& warning) { add_once(warnings, warning); }
  void notice(const Cause& sentence) { add_once<Message>(notices, sentence); }
};

}  // namespace warpwalk::launch
