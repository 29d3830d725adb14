#include "tests/kernels/compiler/ir/comparison.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "kernels/launch/input.hpp"
#include "kernels/launch/runner.hpp"
#include "kernels/run/optimised_costs.hpp"
#include "kernels/run/record.hpp"
#include "kernels/trace/events.hpp"
#include "tests/kernels/compiler/ir/platforms.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::tests {
namespace {

using Lines = std::vector<std::string>;

// libdevice's functions are off by up to 4 units in the last place, and a kernel may go on with the result.
constexpr double maths_units = 8;

constexpr std::size_t most_launches_compared = 4;

class Comparison {
 public:
  Comparison(const Trace& nvrtc, const Trace& clang) : nvrtc_(nvrtc), clang_(clang) {
    for (const Kernel& kernel : clang.kernels) {
      for (const Site& site : kernel.sites) uses_maths_ = uses_maths_ || site.instruction.starts_with("libm");
    }
  }

  void compare(const std::string& aspect, const Lines& expected, const Lines& actual) {
    const auto [wanted, got] = std::ranges::mismatch(expected, actual);
    if (wanted != expected.end() || got != actual.end())
      add(aspect, wanted == expected.end() ? "nothing" : *wanted, got == actual.end() ? "nothing" : *got);
  }

  void compare_buffers(Depth depth) {
    compare("buffers", {output_of(nvrtc_)}, {output_of(clang_)});
    for (std::uint32_t index = 0; index < nvrtc_.arrays.size(); ++index) {
      const Array& array = nvrtc_.arrays[index];
      const auto twin = std::ranges::find_if(clang_.arrays, [&](const Array& other) {
        return other.name == array.name && other.initial == array.initial;
      });
      const bool is_argument =
          std::ranges::count(nvrtc_.launches.at(0).config.arguments, array.name, &Argument::name) != 0;
      if (array.name.empty() || (depth == Depth::arguments && !is_argument)) continue;
      if (twin == clang_.arrays.end()) return add("buffers", array.name, "none");
      const Contents& wanted = contents_after(nvrtc_, index, nvrtc_.launches.size());
      const Contents& got = contents_after(clang_, static_cast<std::uint32_t>(twin - clang_.arrays.begin()),
                                           clang_.launches.size());
      for (std::uint64_t start = 0; start < array.size; start += array.element.size) {
        for (const Field& field : array.element.fields) {
          const std::uint64_t at = start + field.offset;
          const std::uint32_t size = size_of(field.scalar);
          const TypedValue a{field.scalar, read_bits(wanted.bytes, at, size)};
          const TypedValue b{field.scalar, read_bits(got.bytes, at, size)};
          if (agree(a, b) && wanted.is_written(at) == got.is_written(at)) continue;
          return add("buffers", fmt::format("{} = {:#x}", cell_text(array, at, size), a.bits),
                     fmt::format("{:#x}", b.bits));
        }
      }
    }
  }

  void compare_events() {
    for (std::uint32_t k = 0; k < std::min(nvrtc_.launches.size(), clang_.launches.size()); ++k) {
      const Launch& one = nvrtc_.launches[k];
      const Launch& other = clang_.launches[k];
      // A run that a guard stopped keeps a number of records, of which some are a library's.
      if (one.blocks.empty() || other.blocks.empty() || one.stopped) continue;
      for (std::uint32_t warp = 0; warp < one.config.warps_per_block(); ++warp) {
        const auto wanted = warp_events(nvrtc_, one, one.blocks[0], warp);
        const auto got = warp_events(clang_, other, other.blocks[0], warp);
        for (std::uint32_t lane = 0; lane < wanted.size(); ++lane) {
          const auto [a, b] = std::ranges::mismatch(
              wanted[lane], got[lane], [&](const Event& x, const Event& y) { return agree(x, y); });
          if (a == wanted[lane].end() && b == got[lane].end()) continue;
          const std::uint32_t thread = (warp * warp_size) + lane;
          return add("events", a == wanted[lane].end() ? "nothing" : event_json(nvrtc_, k, 0, thread, *a),
                     b == got[lane].end() ? "nothing" : event_json(clang_, k, 0, thread, *b));
        }
      }
    }
  }

  Disagreement found;

 private:
  void add(const std::string& aspect, const std::string& wanted, const std::string& got) {
    found.try_emplace(aspect, fmt::format("NVRTC: {}\n  clang: {}", wanted, got));
  }

  // Where arrays lie is the compiler's choice.
  [[nodiscard]] bool agree(TypedValue a, TypedValue b) const {
    if (a == b || a.scalar != b.scalar || !is_floating(a.scalar))
      return a == b || (a.scalar == Scalar::pointer && offset_of(a.bits) == offset_of(b.bits));
    const double x = to_double(a.scalar, a.bits);
    const double y = to_double(b.scalar, b.bits);
    const bool were_floats = x == static_cast<float>(x) && y == static_cast<float>(y);
    const double unit = std::isnormal(x) ? std::ldexp(1.0, std::ilogb(x) - (were_floats ? 23 : 52)) : 0;
    return (std::isnan(x) && std::isnan(y)) ||
           (uses_maths_ && unit > 0 && std::abs(x - y) <= maths_units * unit);
  }

  [[nodiscard]] bool agree(Event a, const Event& b) const {
    for (const auto member : {&Event::value, &Event::operand, &Event::old_value}) {
      if (agree(a.*member, b.*member)) a.*member = b.*member;
    }
    return a == b;
  }

  const Trace& nvrtc_;
  const Trace& clang_;
  bool uses_maths_ = false;
};

Lines arrays_of(const Trace& trace) {
  std::set<std::string> lines;
  const auto add = [&](const Array& array) {
    if (array.name.empty()) return;
    std::string fields;
    for (const Field& field : array.element.fields)
      fields += fmt::format(" {}@{}:{}", field.path, field.offset, static_cast<int>(field.scalar));
    lines.insert(fmt::format("{} in space {}: {} {}{}", array.name, static_cast<int>(array.space),
                             array.element.name, array.extents, fields));
  };
  std::ranges::for_each(trace.arrays, add);
  for (const Launch& launch : trace.launches) {
    std::ranges::for_each(launch.arrays, add);
    const Kernel& kernel = trace.kernels.at(launch.kernel);
    lines.insert(fmt::format("kernel {} on line {}", kernel.name, kernel.declared.line));
    for (const Argument& argument : launch.config.arguments)
      lines.insert(fmt::format("argument {} {} {}", argument.name, argument.offset, argument.bits));
    for (const Variable& variable : kernel.variables) {
      lines.insert(fmt::format("{} on line {}: {}", variable.name, variable.declared.line,
                               static_cast<int>(variable.scalar)));
    }
  }
  return {lines.begin(), lines.end()};
}

// Their outlines, and their words.
std::pair<Lines, Lines> findings_of(const Trace& trace) {
  Lines outlines;
  Lines words;
  for (const findings::Finding& finding : findings::analyse(replay::Replay(trace)).findings) {
    std::set<std::uint32_t> lines;
    for (const Place& place : finding.places) lines.insert(place.line);
    outlines.push_back(fmt::format("{} {} {} {}", to_string(finding.severity()), to_string(finding.kind),
                                   finding.array, lines));
    words.push_back(finding.message() + ' ' + finding.fix_text());
  }
  return {outlines, words};
}

// A fused multiply-add rounds once, and a sum of such results may cancel.
bool is_near(TypedValue a, TypedValue b) {
  if (a == b || !is_floating(a.scalar)) return a == b;
  const double x = to_double(a.scalar, a.bits);
  const double y = to_double(b.scalar, b.bits);
  return (std::isnan(x) && std::isnan(y)) || std::abs(x - y) <= 1e-5 * std::max(std::abs(x), 1.0);
}

// Empty if there is none.
std::string first_difference(const Array& array, const Contents& wanted, const Contents& got) {
  for (std::uint64_t start = 0; start < array.size; start += array.element.size) {
    for (const Field& field : array.element.fields) {
      const std::uint64_t at = start + field.offset;
      const std::uint32_t size = size_of(field.scalar);
      const TypedValue a{field.scalar, read_bits(wanted.bytes, at, size)};
      const TypedValue b{field.scalar, read_bits(got.bytes, at, size)};
      if (!is_near(a, b))
        return fmt::format("{} is {:#x}, not {:#x}", cell_text(array, at, size), b.bits, a.bits);
    }
  }
  return "";
}

}  // namespace

Disagreement compare_builds(const spec::Request& request) {
  const ClangPlatform platform;
  launch::Remarks remarks;
  const spec::Recipe recipe = launch::recipe_for(request, platform.files());
  const spec::NamedValues settings = choose_values(recipe.description, request.settings);
  const run::Plan plan = launch::Planner(platform).plan(recipe, settings, remarks);
  const auto device = platform.open_device(DeviceKind::cpu);
  Trace trace = record(plan, *device, {});
  const auto is_error = [](const findings::Finding& found) {
    return found.severity() == findings::Severity::error;
  };
  if (std::ranges::any_of(findings::analyse(replay::Replay(trace)).findings, is_error)) return {};

  compiler::CompileRequest build = launch::compile_request(recipe, settings);
  build.build = compiler::Build::optimised;
  build.architecture = plan.code->compiled.architecture;
  const run::OptimisedCode code(*plan.code, platform.compile(build));
  if (code.compiled().ptx.find(", debug") != std::string::npos) return {{"optimised", "not translated"}};
  // The device is left with what the last launch made of the arrays that the debug build gave it.
  for (trace.launches.resize(std::min(trace.launches.size(), most_launches_compared));
       !trace.launches.empty(); trace.launches.pop_back()) {
    add_optimised_counts(plan, code, true, *device, trace);
    for (std::uint32_t index = 0; index < plan.buffers.size(); ++index) {
      const std::string difference = first_difference(
          trace.arrays[index], contents_after(trace, index, trace.launches.size()), device->read(index));
      if (!difference.empty()) return {{"optimised", difference}};
    }
  }
  return {};
}

Disagreement compare_compilers(const spec::Request& request, Depth depth) {
  launch::Remarks remarks;
  const Trace nvrtc = launch::Runner(NvrtcPlatform()).trace(request, remarks);
  Trace clang;
  try {
    clang = launch::Runner(ClangPlatform()).trace(request, remarks);
  } catch (const InputError& error) {
    return {{"refusal", error.what()}};
  }
  Comparison comparison(nvrtc, clang);
  comparison.compare_buffers(depth);
  if (depth == Depth::arguments) return comparison.found;
  const auto wanted = findings_of(nvrtc);
  const auto got = findings_of(clang);
  comparison.compare("findings", wanted.first, got.first);
  if (wanted.first == got.first) comparison.compare("words", wanted.second, got.second);
  comparison.compare("arrays", arrays_of(nvrtc), arrays_of(clang));
  if (depth == Depth::events) comparison.compare_events();
  return comparison.found;
}

}  // namespace warpwalk::tests
