// `warpwalk check --json` as a function, for the site's module.
#pragma once

#include <string>
#include <vector>

#include "app/session/session.hpp"

namespace warpwalk::check {

// `words` are what follows `warpwalk check`, and may start with "check". `remarks` gets what the command
// would print on standard error. Throws InputError, also for --junit, --help and a lesson.
std::string check_as_json(const std::vector<std::string>& words, session::Session& session,
                          launch::Remarks& remarks);

}  // namespace warpwalk::check
