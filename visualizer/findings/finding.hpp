// A bug or a cost in the user's kernel, as read from its trace.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk {

enum class Severity : std::uint8_t { error, warning, note };

// One cause, however often it struck.
struct Finding {
  std::string kind;  // "out-of-bounds"
  Severity severity = Severity::error;
  std::vector<Place> places;  // Never empty. The first is where to look.
  std::string array;          // Empty where none is involved.
  std::uint64_t count = 0;
  std::string message;  // What happened, and the usual cure.

  // The occurrence that the message tells of.
  std::uint32_t launch = 0;
  std::uint64_t block = 0;
  std::uint32_t thread = 0;
  std::uint32_t site = 0;

  bool operator==(const Finding&) const = default;
};

std::string_view to_string(Severity severity);

// The findings of every analysis. No finding does not mean no bug: see checked_kinds().
std::vector<Finding> findings_of(const Trace& trace);

// The kinds that findings_of() looks for.
std::vector<std::string_view> checked_kinds();

bool has_error(const std::vector<Finding>& findings);

}  // namespace warpwalk
