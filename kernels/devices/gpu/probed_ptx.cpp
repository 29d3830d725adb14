#include "kernels/devices/gpu/probed_ptx.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <set>

#include "kernels/compiler/lower/loop_bounds.hpp"
#include "kernels/compiler/lower/modifiers.hpp"
#include "kernels/compiler/ptx/module.hpp"
#include "kernels/devices/gpu/probe_layout.hpp"
#include "kernels/devices/launch_setup.hpp"
#include "kernels/screening/record_screen.hpp"

// Besides the program's registers, the kernel has these:
//   %warp     its number in the trace buffer    %iterations, %limit  loop iterations made and allowed
//   %stack    where its stack is                %column0...      the next record's columns
//   %skipped  whether a guard held it back      %real            the real address of an access
//   %watch    where its LoopWatch is
//   %active, %answer, %word, %wide, %truth, %test: scratch within one site
namespace warpwalk::gpu {
namespace {

using lower::Action;
using lower::Instruction;
using lower::Type;
using lower::Value;

// A loop looks at the stop flag and the clock once in so many iterations, unless an iteration can take long.
constexpr std::uint32_t iterations_between_checks = 64;
// Deeper than this the stack is the frames of recursion, or arrays too large to be worth filling.
constexpr std::uint32_t max_filled_stack = 4096;

constexpr const char* declarations = R"(
.reg .b32 %warp, %iterations, %limit, %skipped, %active, %answer, %word;
.reg .b64 %stack, %watch, %real, %wide, %column<6>;
.reg .pred %truth, %test;
)";

std::string text_of(const Value& value) {
  if (!value.is_constant()) return fmt::format("%{}_{}", name_of(value.type), value.reg);
  if (value.type == Type::f32) return fmt::format("0f{:08X}", value.bits);
  if (value.type == Type::f64) return fmt::format("0d{:016X}", value.bits);
  return fmt::format("{}", static_cast<std::int64_t>(value.bits));
}

// For where a value is only moved, as so many bytes.
std::string bits_of(const Value& value, std::uint32_t size = 4) {
  return value.is_constant() ? fmt::format("{:#x}", truncate(value.bits, size)) : text_of(value);
}

std::string_view scope_word(Scope scope) {
  if (scope == Scope::block) return "cta";
  return scope == Scope::device ? "gpu" : "sys";
}

std::string ordering_words(const Instruction& instruction) {
  constexpr std::array words{"", "volatile", "relaxed", "acquire", "release", "acq_rel", "sc"};
  if (instruction.ordering == Ordering::plain) return "";
  if (instruction.ordering == Ordering::is_volatile) return ".volatile";
  return fmt::format(".{}.{}", words.at(static_cast<std::size_t>(instruction.ordering)),
                     scope_word(instruction.scope));
}

// The load, store or atomic itself, at `address`.
std::string access_text(const Instruction& access, const std::string& space, const std::string& address) {
  const std::uint32_t size = size_of(access.type);
  std::vector<std::string> parts;
  if (access.action == Action::atomic) {
    std::ranges::transform(access.inputs, std::back_inserter(parts), text_of);
    return fmt::format("atom{}.{}{}.{} {}, [{}], {}", ordering_words(access), access.name,
                       access.has("noftz") ? ".noftz" : "", name_of(access.type), text_of(access.results[0]),
                       address, fmt::join(parts, ", "));
  }
  for (const Value& part : access.action == Action::load ? access.results : access.inputs) {
    parts.push_back(bits_of(part, size));
  }
  const std::string data = parts.size() > 1 ? fmt::format("{{{}}}", fmt::join(parts, ", ")) : parts[0];
  const std::string form = fmt::format(
      "{}{}{}.{}", ordering_words(access), space, parts.size() > 1 ? fmt::format(".v{}", parts.size()) : "",
      name_of(is_signed(access.type) ? access.type : ptx::unsigned_type(size)));
  return access.action == Action::load ? fmt::format("ld{} {}, [{}]", form, data, address)
                                       : fmt::format("st{} [{}], {}", form, address, data);
}

class Printer {
 public:
  explicit Printer(const lower::Program& program)
      : program_(program),
        collective_kinds_(devices::collective_kinds(program)),
        converges_at_(devices::convergence_points(program)),
        converges_(std::ranges::count(converges_at_, true) != 0),
        has_collectives_(converges_ ||
                         std::ranges::any_of(program.instructions, &Instruction::involves_warp)),
        has_queues_(std::ranges::any_of(program.kernel.sites, is_ordered)),
        has_counting_barrier_(std::ranges::any_of(program.instructions, [](const Instruction& instruction) {
          return instruction.action == Action::barrier && !instruction.results.empty();
        })) {}

  std::string run() {
    begin();
    std::set<std::uint32_t> targets;
    for (const Site& site : program_.kernel.sites) targets.insert(site.target);
    for (site_ = 0; site_ < program_.instructions.size(); ++site_) {
      if (targets.contains(site_)) text_ += fmt::format("site{}:\n", site_);
      print(program_.instructions[site_]);
    }
    text_ += "finish:\ncall warpwalk_end;\nexit;\n}\n";
    return std::move(text_);
  }

 private:
  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
    text_ += ";\n";
  }

  void begin() {
    text_ += fmt::format(".visible .entry {}(.param .align 16 .b8 arguments[{}]) {{", probed_kernel_symbol,
                         std::max(program_.argument_bytes, 1U));
    text_ += declarations;
    for (const Type type : {Type::pred, Type::b16, Type::b32, Type::b64}) {
      line(".reg .{0} %{0}_<{1}>", name_of(type), program_.registers.size() + 1);
    }
    line(".local .align 16 .b8 stack[{}]", std::max(program_.stack_bytes, 1U));
    line("cvta.local.u64 %stack, stack");
    line("mov.b32 %iterations, 0");
    if (program_.has(Action::loop)) {
      line(".local .align 8 .b8 watch[{}]", sizeof(lower::LoopWatch));
      line("cvta.local.u64 %watch, watch");
      line("call (%limit), warpwalk_watch_loops, (%watch)");
    }
    line("call (%wide), warpwalk_begin, (%stack, {})", std::min(program_.stack_bytes, max_filled_stack));
    line("mov.b64 {{%warp, %answer}}, %wide");
    finish_if_told();
  }

  void finish_if_told() {
    line("setp.ne.u32 %test, %answer, 0");
    line("@%test bra finish");
  }

  // Leaves the lanes that pass together in %active.
  void converge() {
    line("activemask.b32 %active");
    line("call (%wide), warpwalk_converge, (%active, {})", site_);
    line("mov.b64 {{%active, %answer}}, %wide");
    finish_if_told();
    line("bar.warp.sync %active");
  }

  void print(const Instruction& instruction) {
    if (converges_at_[site_]) converge();
    switch (instruction.action) {
      case Action::compute: compute(instruction); break;
      case Action::special: special(instruction); break;
      case Action::argument:
        line("ld.param.{} {}, [arguments+{}]", name_of(instruction.type), text_of(instruction.results[0]),
             instruction.index);
        break;
      case Action::set:
        column(column::value, instruction.inputs[0], instruction.type);
        record(1);
        break;
      case Action::load:
      case Action::store:
      case Action::atomic: access(instruction); break;
      case Action::barrier: barrier(instruction); break;
      case Action::warp_barrier:
      case Action::shuffle:
      case Action::vote: meeting(instruction); break;
      case Action::fence:
        line("fence{}", ordering_words(instruction));
        record(0);
        break;
      case Action::print:
        line("call ({}), warpwalk_print, ({}, {}, {}, %stack)", text_of(instruction.results[0]), site_,
             text_of(instruction.inputs[0]), text_of(instruction.inputs[1]));
        record(0);
        break;
      case Action::branch: branch(instruction); break;
      case Action::jump: line("bra site{}", instruction.index); break;
      case Action::loop: close_iteration(instruction); break;
      case Action::check: check(instruction); break;
      case Action::fail:
        line("call warpwalk_raise, ({}, {}, 0)", site_, static_cast<int>(instruction.fault));
        [[fallthrough]];
      case Action::exit: line("bra finish"); break;
    }
  }

  void check(const Instruction& instruction) {
    const auto kind = static_cast<int>(instruction.fault);
    if (instruction.fault != FaultKind::row_overrun) {
      line("mov.pred %test, {}", text_of(instruction.inputs[0]));
      line("@%test call warpwalk_raise, ({}, {}, 0)", site_, kind);
      return;
    }
    column(0, instruction.inputs[0], instruction.type);
    line("setp.ge.u64 %test, %column0, {}", text_of(instruction.inputs[1]));
    line("add.u64 %wide, {}, {}", text_of(instruction.inputs[2]),
         text_of(lower::constant(instruction.offset)));
    line("bfi.b64 %wide, %column0, %wide, 32, 32");
    // A correct kernel can get here too, and its lanes must stay together.
    line("activemask.b32 %active");
    line("@%test call warpwalk_raise, ({}, {}, %wide)", site_, kind);
    line("bar.warp.sync %active");
  }

  void compute(const Instruction& instruction) {
    if (instruction.may_overflow) {
      for (std::size_t k = 0; k < 2; ++k) column(k, instruction.inputs[k], instruction.type);
      line("call warpwalk_watch_overflow, ({}, {}, {}, %column0, %column1)", site_,
           static_cast<int>(arithmetic_of(instruction)), size_of(instruction.type));
    }
    std::vector<std::string> modifiers = instruction.modifiers;
    // Without a rounding mode, the assembler may fuse a multiply and an add.
    const bool may_fuse =
        ptx::is_floating(instruction.type) &&
        (instruction.name == "add" || instruction.name == "sub" || instruction.name == "mul");
    if (may_fuse && !modifiers.front().starts_with('r')) modifiers.insert(modifiers.begin(), "rn");
    std::vector<std::string> inputs;
    std::ranges::transform(instruction.inputs, std::back_inserter(inputs), text_of);
    line("{} {}, {}", ptx::mnemonic_of(instruction.name, modifiers), text_of(instruction.results[0]),
         fmt::join(inputs, ", "));
  }

  void special(const Instruction& instruction) {
    if (converges_at_[site_]) {
      line("mov.b32 {}, %active", text_of(instruction.results[0]));
    } else if (instruction.name == "activemask") {
      line("activemask.b32 {}", text_of(instruction.results[0]));
    } else if (instruction.name == "%dynamic_smem_size") {
      line("call ({}), warpwalk_dynamic_bytes", text_of(instruction.results[0]));
    } else {
      line("mov.{} {}, {}", name_of(instruction.type), text_of(instruction.results[0]), instruction.name);
    }
  }

  void column(std::size_t k, const Value& value, Type type) {
    if (value.is_constant()) {
      line("mov.b64 %column{}, {}", k, bits_of(value, size_of(type)));
    } else if (value.type == Type::pred) {
      line("selp.b64 %column{}, 1, 0, {}", k, text_of(value));
    } else {
      line("cvt.u64.u{} %column{}, {}", 8 * std::min(size_of(type), size_of(value.type)), k, text_of(value));
    }
  }

  void record(std::size_t columns, const char* skipped = "0") {
    const Site& site = program_.kernel.sites[site_];
    unsigned least_left_out = not_recorded;
    if (is_ordered(site)) least_left_out = streamed_in_turn;
    if (!screening::is_screened(site)) least_left_out = streamed;
    line("setp.ge.u32 %test, %warp, {}", least_left_out);
    record_unless("%test", "%active", columns, skipped);
  }

  // Leaves the lanes that record together in `lanes`.
  void record_unless(const char* condition, const char* lanes, std::size_t columns, const char* skipped) {
    std::string arguments;
    for (std::size_t k = 0; k < columns; ++k) arguments += fmt::format(", %column{}", k);
    const bool loads = program_.instructions[site_].action == Action::load;
    line("@{} bra recorded{}", condition, ++records_);
    line("activemask.b32 {}", lanes);
    line("call (%warp), warpwalk_record{}, (%warp, {}, {}, {}{})", columns, lanes,
         site_ | (loads ? load_site : 0), skipped, arguments);
    text_ += fmt::format("recorded{}:\n", records_);
  }

  void branch(const Instruction& instruction) {
    line("selp.b64 %column0, {}, {}", instruction.negated ? "0, 1" : "1, 0", text_of(instruction.inputs[0]));
    record(1);
    line("@{}{} bra site{}", instruction.negated ? "!" : "", text_of(instruction.inputs[0]),
         instruction.index);
  }

  void close_iteration(const Instruction& instruction) {
    line("add.u32 %iterations, %iterations, 1");
    line("and.b32 %word, %iterations, {}", has_queues_ ? 0 : iterations_between_checks - 1);
    line("setp.ne.u32 %test, %word, 0");
    line("setp.le.and.u32 %test, %iterations, %limit, %test");
    line("@%test bra site{}", instruction.index);
    for (std::size_t k = 0; k < instruction.inputs.size(); ++k) {
      const lower::Gap gap = gap_of(instruction, k, 0);
      const std::size_t at = offsetof(lower::LoopWatch, gaps) + (k * sizeof gap);
      column(0, instruction.inputs[k], Type::b64);
      line("st.local.b64 [watch+{}], %column0", at + offsetof(lower::Gap, bits));
      line("st.local.b32 [watch+{}], {}", at + offsetof(lower::Gap, bound), gap.bound);
      line("st.local.b8 [watch+{}], {}", at + offsetof(lower::Gap, size), gap.size);
      line("st.local.b8 [watch+{}], {}", at + offsetof(lower::Gap, is_floating), gap.is_floating ? 1 : 0);
    }
    line("call (%limit), warpwalk_check_loop, ({}, %iterations, %watch, {})", site_,
         instruction.inputs.size());
    line("setp.eq.u32 %test, %limit, 0");
    line("@%test bra finish");
    line("bra site{}", instruction.index);
  }

  // An atomic's columns are the address, the old value, the operand, the value compared, and the order.
  void access(const Instruction& instruction) {
    if (instruction.direct) {
      line("{}", access_text(instruction, ".local", fmt::format("stack+{}", instruction.offset)));
      return;
    }
    const Site& site = program_.kernel.sites[site_];
    line("add.u64 %column0, {}, {}", text_of(instruction.address),
         text_of(lower::constant(instruction.offset)));
    line("activemask.b32 %active");
    line("call (%real), warpwalk_locate, ({}, %column0, {}, {}, %stack)", site_, instruction.access_size(),
         static_cast<int>(access_kind(instruction)));
    line("bar.warp.sync %active");
    line("setp.ne.u64 %truth, %real, 0");
    line("selp.b32 %skipped, 0, 1, %truth");
    if (instruction.action == Action::atomic) {
      column(column::operand, instruction.inputs.back(), instruction.type);
      column(column::new_value, instruction.inputs.front(), instruction.type);
    }
    if (is_ordered(site)) {
      access_in_turn(instruction, site);
    } else {
      line("@%truth {}", access_text(instruction, "", "%real"));
    }
    fill_value_columns(instruction);
    record(column_count(site), "%skipped");
  }

  void fill_value_columns(const Instruction& instruction) {
    for (const Value& result : instruction.results)
      line("@!%truth mov.{} {}, 0", name_of(result.type), text_of(result));
    const std::vector<Value>& parts =
        instruction.action == Action::store ? instruction.inputs : instruction.results;
    for (std::size_t k = 0; k < parts.size(); ++k) column(column::first_part + k, parts[k], instruction.type);
  }

  void access_in_turn(const Instruction& instruction, const Site& site) {
    line("call (%wide), warpwalk_take_ticket, (%warp, %column0)");
    line("and.b64 %column{}, %wide, 0xffffffff", order_column(site));
    line("mov.b32 %answer, {}", static_cast<int>(Turn::waiting));
    text_ += fmt::format("queue{}:\n", site_);
    line("call (%answer), warpwalk_turn, (%active, %wide, %answer)");
    line("setp.eq.and.u32 %test, %answer, {}, %truth", static_cast<int>(Turn::mine));
    line("@%test {}", access_text(instruction, "", "%real"));
    // A warp that streams in turn records before it lets the next lane go.
    fill_value_columns(instruction);
    line("setp.ne.u32 %test, %answer, {}", static_cast<int>(Turn::mine));
    line("setp.lt.or.u32 %test, %warp, {}, %test", streamed_in_turn);
    line("setp.eq.or.u32 %test, %warp, {}, %test", not_recorded);
    record_unless("%test", "%word", column_count(site), "%skipped");
    line("setp.ne.u32 %test, %answer, {}", static_cast<int>(Turn::all_had));
    line("@%test bra queue{}", site_);
  }

  // The barrier is never the aligned kind, and all of a kernel's are alike, so threads may wait at different
  // ones.
  void barrier(const Instruction& instruction) {
    const bool counts = !instruction.results.empty();
    if (counts) column(column::value, instruction.inputs[0], Type::pred);
    record(counts ? 1 : 0);
    if (has_collectives_) line("call warpwalk_before_barrier");
    if (has_counting_barrier_) {
      // "All" is counted as "none against".
      line("{}.pred %truth, {}", instruction.operation == Operation::bit_and ? "not" : "mov",
           counts ? text_of(instruction.inputs[0]) : "0");
      line("selp.b32 %word, 1, 0, %truth");
      line("call (%word), warpwalk_count_at_barrier, (%word)");
    } else {
      line("barrier.sync 0");
    }
    if (counts && instruction.operation == Operation::add) {
      line("mov.b32 {}, %word", text_of(instruction.results[0]));
    } else if (counts) {
      line("setp.{}.u32 {}, %word, 0", instruction.operation == Operation::bit_and ? "eq" : "ne",
           text_of(instruction.results[0]));
    }
    line("call (%answer), warpwalk_after_barrier");
    finish_if_told();
    // No lane may still seem to be at the barrier when another comes to a convergence point.
    if (converges_) line("bar.warp.sync 0xffffffff");
  }

  void meeting(const Instruction& instruction) {
    column(column::mask, instruction.inputs.back(), Type::u32);
    line("activemask.b32 %active");
    line("call (%wide), warpwalk_join_collective, (%active, {}, {}, {})", site_,
         bits_of(instruction.inputs.back()), collective_kinds_[site_]);
    line("mov.b64 {{%active, %answer}}, %wide");
    finish_if_told();
    line("setp.ne.u32 %test, %active, 0");
    line("selp.b32 %skipped, 0, 1, %test");
    if (instruction.action == Action::warp_barrier) {
      line("@%test bar.warp.sync %active");
    } else {
      exchange(instruction);
    }
    record(column_count(program_.kernel.sites[site_]), "%skipped");
    // The screening needs the records of all that took part before any that follow.
    line("mov.b64 {{%active, %answer}}, %wide");
    line("setp.ne.u32 %test, %active, 0");
    line("@%test bar.warp.sync %active");
  }

  // The real shuffle or vote, among the lanes in %active, by those for which %test holds.
  void exchange(const Instruction& instruction) {
    const bool shuffles = instruction.action == Action::shuffle;
    column(column::given, instruction.inputs[0], instruction.type);
    std::vector<std::string> inputs;
    for (std::size_t k = 0; k + 1 < instruction.inputs.size(); ++k)
      inputs.push_back(bits_of(instruction.inputs[k], size_of(instruction.type)));
    std::vector<std::string> results;
    results.reserve(instruction.results.size());
    for (const Value& result : instruction.results)
      results.emplace_back(result.type == Type::pred ? "%truth" : "%word");
    line("mov.b32 %word, 0");
    line("mov.pred %truth, 0");
    line("@%test {} {}, {}, %active", ptx::mnemonic_of(instruction.name, instruction.modifiers),
         fmt::join(results, "|"), fmt::join(inputs, ", "));
    if (shuffles) {
      line("mov.u32 %answer, %laneid");
      line("@%test call (%answer), warpwalk_shuffle_source, ({}, {}, {})",
           static_cast<int>(shuffle_mode(instruction)), inputs[1], inputs[2]);
      line("cvt.u64.u32 %column{}, %answer", column::source_lane);
      // What comes from a lane that takes no part is undefined; both devices make it 0.
      line("bfe.u32 %answer, %active, %answer, 1");
      line("mul.lo.u32 %word, %word, %answer");
    }
    for (std::size_t k = 0; k < results.size(); ++k) {
      line("mov.{} {}, {}", name_of(instruction.results[k].type), text_of(instruction.results[k]),
           results[k]);
    }
    column(column::received, instruction.results[0], Type::u32);
  }

  const lower::Program& program_;
  std::vector<std::uint32_t> collective_kinds_;
  std::vector<bool> converges_at_;
  bool converges_;
  bool has_collectives_;
  bool has_queues_;
  bool has_counting_barrier_;
  std::uint32_t site_ = 0;
  std::uint32_t records_ = 0;
  std::string text_;
};

}  // namespace

std::string probed_ptx(const lower::Program& program, const std::string& probes) {
  return fmt::format(".version {}\n.target {}\n.address_size 64\n{}\n{}", program.ptx_version,
                     program.ptx_target, probes, Printer(program).run());
}

}  // namespace warpwalk::gpu
