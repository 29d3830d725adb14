// What a run left in its named buffers and variables, for `check` to print either way.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/commands.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::cli {

struct FinalBuffer {
  std::string name;  // Unique among them.
  const Array* array = nullptr;
  const Contents* contents = nullptr;
  bool is_asked_for = false;

  // None if nothing wrote all of it.
  [[nodiscard]] std::optional<Bits> value(std::uint64_t index, const Field& field) const;
};

struct ThreadTotals {
  std::uint64_t all = 0;
  std::uint64_t recorded = 0;
};

// They point into the trace. Throws InputError if an unknown buffer is asked for.
std::vector<FinalBuffer> final_buffers(const Trace& trace, const CheckOptions& options);

// As format_value, but a pointer shows where it points.
std::string cell_value_text(const Trace& trace, Scalar scalar, Bits bits);

ThreadTotals thread_totals(const Trace& trace);

std::string check_json(const Trace& trace, const std::vector<FinalBuffer>& buffers);

}  // namespace warpwalk::cli
