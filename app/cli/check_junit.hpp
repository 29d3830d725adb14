// `warpwalk check --junit`: one test case for each kind of finding. Only errors fail.
#pragma once

#include <string>

#include "app/check/results.hpp"

namespace warpwalk::cli {

std::string check_junit(const std::string& input, const check::CheckResult& checked);

}  // namespace warpwalk::cli
