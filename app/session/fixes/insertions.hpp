// Barriers at places among a source's statements, as edits in its own layout and as advice.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "app/session/fixes/statements.hpp"
#include "app/session/fixes/tested_fix.hpp"

namespace warpwalk::fixes {

struct Insertion {
  Gap gap;
  // If not empty, the statement after the gap is split: it is read into a variable of this type ahead of the
  // barrier, and written behind it.
  std::string split_type;
  std::string barrier;  // "__syncthreads()".

  auto operator<=>(const Insertion&) const = default;
};

using Insertions = std::set<Insertion>;

// Whether an assignment follows the gap, alone or as all that an `if` does, and its target and condition can
// be evaluated twice.
bool can_split(const Statements& code, Gap gap);

std::vector<SourceEdit> edits_for(const Statements& code, const Insertions& insertions);
Message advice_on(const Statements& code, const Insertions& insertions);

}  // namespace warpwalk::fixes
