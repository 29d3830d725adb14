#include "lessons/engine/lesson/moment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "kernels/compiler/text.hpp"
#include "messages/commands.hpp"
#include "messages/json.hpp"
#include "messages/lessons.hpp"

namespace warpwalk::lesson {
namespace {

constexpr auto ordinal_words = std::to_array<std::string_view>(
    {"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"});

[[noreturn]] void refuse_moment() { throw InputError(msg::bad_moment()); }

bool take_word(std::string_view& text, std::string_view word) {
  if (!text.starts_with(word) || (text.size() > word.size() && text[word.size()] != ' ')) return false;
  text = words::trim(text.substr(word.size()));
  return true;
}

// A number from 1, given from 0.
std::optional<std::uint32_t> take_count(std::string_view& text) {
  std::uint32_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || count == 0) return std::nullopt;
  text.remove_prefix(end - text.data());
  return count - 1;
}

std::optional<std::uint32_t> take_ordinal(std::string_view& text) {
  if (take_word(text, "last")) return std::nullopt;
  for (std::uint32_t k = 0; k < ordinal_words.size(); ++k) {
    if (take_word(text, ordinal_words.at(k))) return k;
  }
  const std::optional<std::uint32_t> count = take_count(text);
  if (!count) return 0;
  if (!take_word(text, "th") && !take_word(text, "st") && !take_word(text, "nd") && !take_word(text, "rd"))
    refuse_moment();
  return count;
}

std::string without_spaces(std::string_view text) {
  std::string tight(text);
  std::erase_if(tight, [](char c) { return c == ' ' || c == '\t'; });
  return tight;
}

std::uint32_t pick(const std::vector<std::uint32_t>& found, const NamedMoment& moment,
                   const std::string& noun) {
  if (found.size() <= moment.ordinal.value_or(0))
    throw InputError(msg::moment_not_reached(noun, found.size(), found.empty()));
  return moment.ordinal ? found[*moment.ordinal] : found.back();
}

FoundMoment at_call(const replay::Replay& replay, std::uint32_t call, bool before) {
  if (before && call > 0) --call;
  const std::vector<HostCall>& calls = replay.trace().host->calls;
  FoundMoment found{.call = call};
  for (std::uint32_t k = 0; k <= call && k < calls.size(); ++k) {
    const std::uint32_t launch = calls[k].launch;
    if (launch != no_index) found.step = k == call ? replay.start_step(launch) : replay.end_step(launch);
  }
  return found;
}

FoundMoment find_call(const replay::Replay& replay, const NamedMoment& moment) {
  if (!replay.trace().host) throw InputError(msg::only_programs_call());
  const std::vector<HostCall>& calls = replay.trace().host->calls;
  std::vector<std::uint32_t> found;
  for (std::uint32_t k = 0; k < calls.size(); ++k) {
    if (calls[k].function == moment.subject) found.push_back(k);
  }
  return at_call(replay, pick(found, moment, "call of " + moment.subject), moment.before);
}

FoundMoment find_finding(const diagrams::LoadedRun& run, const NamedMoment& moment) {
  const findings::Findings& findings = run.report.findings;
  const findings::FindingKind kind = finding_kind_named(moment.subject);
  std::vector<std::uint32_t> found;
  for (std::uint32_t k = 0; k < findings.size(); ++k) {
    if (findings[k].kind == kind && moment.launch.value_or(findings[k].launch) == findings[k].launch)
      found.push_back(k);
  }
  const std::uint32_t index = pick(found, moment, moment.subject + " finding");
  const findings::Finding& finding = findings[index];
  FoundMoment at{finding.has_step() ? finding.step : run.last_step()};
  if (!finding.calls.empty()) {
    at = at_call(run.replay, finding.calls.front(), moment.before);
  } else if (moment.before && at.step > 0) {
    --at.step;
  }
  if (!moment.before) at.finding = index;
  return at;
}

std::uint32_t find_step(const diagrams::LoadedRun& run, const NamedMoment& moment, std::uint64_t block) {
  const replay::Replay& replay = run.replay;
  const std::uint32_t first = moment.launch ? replay.start_step(*moment.launch) : 0;
  const std::uint32_t last = moment.launch ? replay.end_step(*moment.launch) : run.last_step();
  if (moment.kind == NamedMoment::Kind::start) return first;
  if (moment.kind == NamedMoment::Kind::end) return last;
  const bool is_line = moment.kind == NamedMoment::Kind::line;
  const Place place = is_line ? line_holding(replay.trace(), moment.subject, moment.launch) : Place{};
  std::vector<std::uint32_t> found;
  for (std::uint32_t step = first; step < last; ++step) {
    const replay::Step& here = replay.steps()[step];
    const bool matches = is_line ? here.place == place : here.kind == replay::StepKind::barrier;
    if (matches && takes_part(replay, step, block)) found.push_back(step);
  }
  return pick(found, moment, is_line ? fmt::format("visit to line {}", place.line) : "barrier");
}

}  // namespace

NamedMoment parse_moment(std::string_view text) {
  using Kind = NamedMoment::Kind;
  NamedMoment moment;
  text = words::trim(text);
  if (text.empty()) return moment;
  constexpr std::string_view of_launch = " of launch ";
  if (const std::size_t at = text.rfind(of_launch); at != std::string_view::npos && !text.ends_with('`')) {
    std::string_view number = text.substr(at + of_launch.size());
    moment.launch = take_count(number);
    if (!moment.launch || !number.empty()) refuse_moment();
    text = words::trim(text.substr(0, at));
  }
  moment.before = take_word(text, "before");
  take_word(text, "the");
  if (text == "start" || text == "end") {
    moment.kind = text == "end" ? Kind::end : Kind::start;
    return moment;
  }
  moment.ordinal = take_ordinal(text);
  if (text == "barrier") {
    moment.kind = Kind::barrier;
  } else if (text.size() > 2 && text.starts_with('`') && text.ends_with('`')) {
    moment.kind = Kind::line;
    moment.subject = text.substr(1, text.size() - 2);
  } else if (text.ends_with(" finding")) {
    moment.kind = Kind::finding;
    moment.subject = text.substr(0, text.find(' '));
    finding_kind_named(moment.subject);
  } else if (take_word(text, "call") && words::is_name(text)) {
    moment.kind = Kind::call;
    moment.subject = text;
  } else {
    refuse_moment();
  }
  return moment;
}

FoundMoment find_moment(const diagrams::LoadedRun& run, const NamedMoment& moment, std::uint64_t block) {
  const Trace& trace = run.replay.trace();
  if (moment.launch >= trace.launches.size()) throw InputError(msg::no_such_launch(*moment.launch + 1));
  if (moment.kind == NamedMoment::Kind::call) return find_call(run.replay, moment);
  if (moment.kind == NamedMoment::Kind::finding) return find_finding(run, moment);
  const std::uint32_t step = find_step(run, moment, block);
  FoundMoment found{step - static_cast<std::uint32_t>(moment.before && step > 0)};
  if (trace.host && trace.launches.empty())
    found.call = moment.kind == NamedMoment::Kind::end ? trace.host->calls.size() : 0;
  return found;
}

bool takes_part(const replay::Replay& replay, std::uint32_t step, std::uint64_t block) {
  const replay::Step& here = replay.steps()[step];
  if (here.kind == replay::StepKind::start || here.kind == replay::StepKind::end) return false;
  const LaunchConfig& config = replay.launch(here.launch).config;
  for (std::uint32_t warp = 0; warp < config.warps_per_block(); ++warp) {
    if (replay.lanes_in(step, std::min(block, config.grid.count() - 1), warp) != 0) return true;
  }
  return false;
}

std::vector<std::uint32_t> lines_with(std::string_view source, std::string_view code) {
  const std::string wanted = without_spaces(code);
  std::vector<std::uint32_t> lines;
  for (std::uint32_t line = 1; !source.empty() && !wanted.empty(); ++line) {
    if (compiler::contains(without_spaces(compiler::take_line(source)), wanted)) lines.push_back(line);
  }
  return lines;
}

Place line_holding(const Trace& trace, std::string_view code, std::optional<std::uint32_t> launch) {
  std::vector<Place> places;
  for (std::uint32_t file = 0; file < trace.files.size(); ++file) {
    for (const std::uint32_t line : lines_with(trace.files[file].text, code)) places.push_back({file, line});
  }
  if (places.empty()) throw InputError(msg::code_not_found(code));
  std::vector<Place> running = places;
  std::erase_if(running, [&](Place place) {
    const auto has_it = [&](const Kernel& kernel) {
      return std::ranges::count(kernel.sites, place, &Site::place) != 0;
    };
    return launch ? !has_it(trace.kernels.at(trace.launches.at(*launch).kernel))
                  : std::ranges::none_of(trace.kernels, has_it);
  });
  if (!running.empty()) places = running;
  if (places.size() > 1) throw InputError(msg::code_found_twice(places[0].line, places[1].line, code));
  return places.front();
}

findings::FindingKind finding_kind_named(const std::string& name) {
  std::vector<std::string> names;
  for (const findings::FindingKind kind : findings::all_finding_kinds()) {
    if (to_string(kind) == name) return kind;
    names.emplace_back(to_string(kind));
  }
  throw InputError(msg::no_such_choice("finding", name, names));
}

}  // namespace warpwalk::lesson
