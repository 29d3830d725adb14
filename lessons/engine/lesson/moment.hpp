// Finds a step by its meaning: "second barrier", "before `y[i] =`". Everything throws InputError with no
// place.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "visualizer/diagrams/loaded_run.hpp"

namespace warpwalk::lesson {

struct NamedMoment {
  enum class Kind : std::uint8_t { start, end, barrier, line, finding, call };

  Kind kind = Kind::start;
  std::string subject;                       // The code, the kind of finding or the function.
  std::optional<std::uint32_t> ordinal = 0;  // From 0. None for the last.
  bool before = false;
  std::optional<std::uint32_t> launch;  // From 0.
};

NamedMoment parse_moment(std::string_view text);

struct FoundMoment {
  std::uint32_t step = 0;
  std::optional<std::uint32_t> call;
  std::optional<std::size_t> finding;
};

// In a launch with fewer blocks, its last stands for `block`.
FoundMoment find_moment(const diagrams::LoadedRun& run, const NamedMoment& moment, std::uint64_t block);

bool takes_part(const replay::Replay& replay, std::uint32_t step, std::uint64_t block);

// The lines, from 1, that hold `code`, whatever their spaces.
std::vector<std::uint32_t> lines_with(std::string_view source, std::string_view code);

// The one line that holds it. Of several, the one that has code of that launch, or of any.
Place line_holding(const Trace& trace, std::string_view code, std::optional<std::uint32_t> launch);

findings::FindingKind finding_kind_named(const std::string& name);

}  // namespace warpwalk::lesson
