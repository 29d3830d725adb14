// Small automatic changes to a source, of the kinds that learners make by mistake.
#pragma once

#include <string>
#include <vector>

namespace warpwalk::tests {

struct Mutant {
  std::string change;  // "`<` to `<=` in: if (i <= n) return;"
  std::string source;
};

// Each has one change. The source must be formatted, with spaces round its binary operators.
std::vector<Mutant> mutants_of(const std::string& source);

}  // namespace warpwalk::tests
