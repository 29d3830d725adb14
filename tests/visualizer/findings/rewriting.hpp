// Ways to write a source differently that leave its meaning alone.
#pragma once

#include <set>
#include <string>

namespace warpwalk::tests {

// Comments, and new names for `variables`, full of words that a search of the text might go by. Each token
// gets a line of its own.
std::string commented_and_renamed(const std::string& source, const std::set<std::string>& variables);

// Each function's body becomes a macro's argument, with keywords behind macros too. All is on one line.
std::string in_macros_on_one_line(const std::string& source);

// Each kernel's body moves into a function, and so does each barrier and shuffle. `mark` goes before those.
std::string in_helpers(const std::string& source, const std::string& mark);

}  // namespace warpwalk::tests
