#include "kernels/timing/estimate/machine_model.hpp"

#include <algorithm>
#include <set>

#include "kernels/timing/estimate/register_facts.hpp"
#include "kernels/timing/estimate/sass_loops.hpp"

namespace warpwalk::estimate {
namespace {

using lower::Action;
using lower::Instruction;
using lower::Type;
using results::InstructionKind;

constexpr float most_predicated_slots = 8;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

class OpCoster {
 public:
  explicit OpCoster(const Card& card) : card_(card) {}

  [[nodiscard]] MachineOp of(const Instruction& instruction) const {
    switch (instruction.action) {
      case Action::compute:
        return ptx::is_floating(instruction.type) || ptx::is_floating(instruction.source_type)
                   ? of_floating(instruction)
                   : of_integer(instruction);
      case Action::load:
      case Action::store:
        return {.kind = InstructionKind::global,
                .is_read_only = instruction.has("nc") || instruction.has("const")};
      case Action::atomic:
        return {.kind = InstructionKind::atomic, .flops = ptx::is_floating(instruction.type) ? one : none};
      case Action::shuffle:
      case Action::vote: return {.kind = InstructionKind::warp, .latency = latency(Group::shuffle)};
      case Action::barrier:
      case Action::fence: return {.kind = InstructionKind::barrier, .ends_region = true};
      case Action::warp_barrier: return {.kind = InstructionKind::barrier, .ends_region = true};
      case Action::branch:
      case Action::exit:
      case Action::fail:
      case Action::print: return {.kind = InstructionKind::branch, .ends_region = true};
      case Action::special: return plain(1);
      default: return {.kind = InstructionKind::branch, .slots = 0};
    }
  }

 private:
  static constexpr std::uint8_t none = 0;
  static constexpr std::uint8_t one = 1;

  [[nodiscard]] float latency(Group group) const { return static_cast<float>(card_[group].latency); }
  [[nodiscard]] float interval(Group group) const { return static_cast<float>(card_[group].interval); }

  // ptxas spreads these over two pipes, so that neither limits them.
  [[nodiscard]] MachineOp plain(float count) const {
    return {.slots = count, .latency = count * latency(Group::logic)};
  }

  [[nodiscard]] MachineOp on(Pipe pipe, Group group, float count = 1) const {
    return {
        .pipe = pipe, .slots = count, .interval = count * interval(group), .latency = count * latency(group)};
  }

  [[nodiscard]] MachineOp special(float slots = 1) const {
    MachineOp op = on(Pipe::special, Group::special);
    op.kind = InstructionKind::special;
    op.latency += (slots - 1) * latency(Group::fp32);
    op.slots = slots;
    return op;
  }

  // A division or a root is a sequence, which was timed whole.
  [[nodiscard]] MachineOp sequence(Group group, float share = 1) const {
    const bool is_double = group == Group::fp64_divide || group == Group::fp64_root;
    constexpr float slots_of_double = 18;
    return {.kind = InstructionKind::special,
            .pipe = is_double ? Pipe::fp64 : Pipe::special,
            .slots = share * (is_double ? slots_of_double : interval(group)),
            .interval = share * (is_double ? interval(group) : interval(Group::special)),
            .latency = share * latency(group),
            .blocks = group != Group::integer_divide};
  }

  [[nodiscard]] MachineOp of_integer(const Instruction& instruction) const {
    const std::string& name = instruction.name;
    const bool is_long = size_of(instruction.type) == sizeof(Bits);
    const float words = is_long ? 2 : 1;
    if (name == "mov" || instruction.type == Type::pred) return plain(0);
    if (name == "cvt") return plain(is_long && instruction.source_type == Type::s32 ? 1 : 0);
    // A long one tests whether its operands fit words, and nearly always they do.
    if (name == "div" || name == "rem") return sequence(Group::integer_divide, is_long ? 1.2F : 1);
    if (is_among(name, {"popc", "clz", "bfind", "brev"})) return special(words);
    if (is_among(name, {"add", "sub", "neg", "shl"})) return plain(words);
    if (!is_among(name, {"mul", "mad", "mul24", "mad24", "dp4a", "dp2a"}))
      return on(Pipe::logic, Group::logic, words);
    const float long_product = instruction.has("hi") ? 6 : 3;
    MachineOp op = on(Pipe::multiply, Group::multiply, is_long ? long_product : 1);
    if (instruction.has("wide") || instruction.has("hi")) op.interval *= 2;
    return op;
  }

  [[nodiscard]] MachineOp of_floating(const Instruction& instruction) const {
    const std::string& name = instruction.name;
    const bool is_double = instruction.type == Type::f64 || instruction.source_type == Type::f64;
    const bool is_rough = instruction.has("approx") || instruction.has("full");
    if (is_among(name, {"mov", "neg", "abs"})) return plain(0);
    if (is_among(name, {"selp", "copysign"})) return on(Pipe::logic, Group::logic, is_double ? 2 : 1);
    MachineOp op = is_double ? on(Pipe::fp64, Group::fp64) : on(Pipe::fp32, Group::fp32);
    op.kind = is_double ? InstructionKind::fp64 : InstructionKind::fp32;
    if (name == "cvt") {
      const bool is_cheap = !is_double && instruction.type == Type::f32 && !instruction.has("rni") &&
                            !instruction.has("rzi") && !instruction.has("rmi") && !instruction.has("rpi");
      return is_cheap ? op : special();
    }
    if (name == "libm") {
      const float usual_slots = is_double ? 36 : 16;
      op.slots = usual_slots;
      op.interval *= usual_slots;
      op.latency *= usual_slots;
    } else if (is_among(name, {"div", "rcp"}) && !is_rough) {
      op = sequence(is_double ? Group::fp64_divide : Group::fp32_divide, name == "div" ? 1 : 0.75F);
    } else if ((name == "sqrt" && !is_rough) || (name == "rsqrt" && is_double && !instruction.has("ftz"))) {
      op = sequence(is_double ? Group::fp64_root : Group::fp32_root);
    } else if (is_among(name, {"sin", "cos"})) {
      op = special(2);
    } else if (is_among(name, {"div", "rcp", "sqrt", "rsqrt", "ex2", "lg2", "tanh"})) {
      // Without ftz, a subnormal is scaled before and after.
      op = special(instruction.has("ftz") || name == "tanh" ? 1 : 4);
    } else if (!is_double &&
               (instruction.operation == Operation::compare || is_among(name, {"min", "max"}))) {
      op.pipe = Pipe::logic;
      op.interval = interval(Group::logic);
    }
    const int each = instruction.operation == Operation::multiply_add ? 2 : 1;
    const int flops = instruction.type == Type::f16x2 ? 2 * each : each;
    op.flops = instruction.operation == Operation::compare ? none : static_cast<std::uint8_t>(flops);
    op.is_double = is_double;
    return op;
  }

  const Card& card_;
};

void fold_away(MachineOp& op) {
  op.slots = op.interval = op.latency = 0;
  op.pipe = Pipe::none;
}

// Whether one machine instruction does both: FFMA, LEA, IADD3, LOP3, or an address with an offset.
bool fuses(const Instruction& maker, const Instruction& user) {
  if (user.action != Action::compute || maker.action != Action::compute) return false;
  const bool adds = user.name == "add" || user.name == "sub";
  if (ptx::is_floating(maker.type))
    return maker.name == "mul" && adds && !maker.has("rn") && !user.has("rn") && maker.type == user.type;
  if (ptx::is_floating(user.type)) return false;
  const auto is_logic = [](const Instruction& one) {
    return is_among(one.name, {"and", "or", "xor", "not"});
  };
  if (is_logic(maker)) return is_logic(user);
  if (maker.name == "shl" || maker.name == "mul") return adds && maker.inputs[1].is_constant();
  return adds && maker.name == "add" && size_of(maker.type) == 4;
}

class ModelBuilder {
 public:
  ModelBuilder(MachineModel& model, const lower::Program& program, const cpu::Decoded& decoded)
      : model_(model),
        ops_(model.ops),
        program_(program),
        code_(decoded.code.instructions),
        sites_(decoded.code.sites),
        facts_(decoded.code) {}

  void build(const compiler::KernelCode& machine_code, const Card& card) {
    const OpCoster coster(card);
    for (std::size_t at = 0; at < code_.size(); ++at) {
      MachineOp& op = ops_.emplace_back(coster.of(code_[at]));
      op.action = code_[at].action;
      op.place = code_[at].origin.place;
      if (program_.instructions[sites_[at]].is_added && op.action == Action::compute) fold_away(op);
    }
    find_loops();
    fuse();
    share_reciprocals();
    predicate();
    mark_atomics();
    const std::vector<SassLoop> sass = sass_loops(machine_code.sass);
    for (Loop& loop : model_.loops) unroll(loop, machine_code.assembled ? &sass : nullptr);
    model_.depends_on_data = facts_.depends_on_data;
    model_.registers = machine_code.assembled ? machine_code.resources.registers : facts_.likely_registers;
  }

 private:
  void find_loops() {
    for (std::uint32_t latch = 0; latch < code_.size(); ++latch) {
      if (code_[latch].action != Action::loop) continue;
      Loop loop{code_[latch].index, latch};
      std::set<std::pair<std::uint32_t, std::uint32_t>> counters;
      for (std::uint32_t at = loop.first; at <= latch; ++at) {
        if (ops_[at].loop == no_index) ops_[at].loop = static_cast<std::uint32_t>(model_.loops.size());
        if (code_[at].action != Action::compute || ptx::is_floating(code_[at].type)) continue;
        const std::uint32_t reg = code_[at].results[0].reg;
        const Type type = program_.registers.at(reg);
        if (type != Type::pred) counters.emplace(reg, size_of(type));
      }
      loop.counters = {counters.begin(), counters.end()};
      ops_[latch].ends_region = true;
      model_.loops.push_back(std::move(loop));
    }
  }

  void fuse() {
    std::vector<bool> has_fused(code_.size());
    for (std::uint32_t at = 0; at < code_.size(); ++at) {
      const std::uint32_t user = facts_.only_user[at];
      if (user == no_index || has_fused[user] || has_fused[at] || ops_[user].slots == 0 ||
          ops_[at].slots == 0 || ops_[user].loop != ops_[at].loop || !fuses(code_[at], code_[user]))
        continue;
      fold_away(ops_[at]);
      has_fused[user] = true;
    }
  }

  // Most of an integer division is the divisor's reciprocal, which is worked out once.
  void share_reciprocals() {
    constexpr float remainder_of_work = 0.35F;
    std::set<std::uint32_t> divisors;
    for (std::uint32_t at = 0; at < code_.size(); ++at) {
      const Instruction& division = code_[at];
      if (!is_among(division.name, {"div", "rem"}) || ptx::is_floating(division.type)) continue;
      const std::uint32_t divisor = division.inputs[1].reg;
      const bool is_fixed = ops_[at].loop != no_index && size_of(division.type) == 4 &&
                            std::ranges::count(model_.loops[ops_[at].loop].counters, divisor,
                                               &std::pair<std::uint32_t, std::uint32_t>::first) == 0 &&
                            !facts_.is_loaded(divisor);
      if (divisors.insert(divisor).second && !is_fixed && divisor != no_index) continue;
      ops_[at].slots *= remainder_of_work;
      ops_[at].latency *= remainder_of_work;
      ops_[at].interval = 0;
    }
  }

  // Backwards, so that an inner branch is settled before the one around it.
  void predicate() {
    for (auto at = static_cast<std::uint32_t>(code_.size()); at-- > 0;) {
      if (code_[at].action != Action::branch) continue;
      const std::uint32_t end = code_[at].index;
      float slots = 0;
      std::uint32_t inner = at + 1;
      for (; inner < end && !ops_[inner].ends_region && !ops_[inner].blocks && slots <= most_predicated_slots;
           ++inner)
        slots += ops_[inner].slots;
      const bool leaves_loop =
          ops_[at].loop != no_index && end >= model_.loops[ops_[at].loop].latch &&
          std::all_of(&code_[at] + 1, &code_[model_.loops[ops_[at].loop].latch],
                      [](const Instruction& each) { return each.action == Action::jump; });
      if (inner < end || slots > most_predicated_slots || leaves_loop) continue;
      ops_[at].is_predicate = true;
      ops_[at].skipped_slots = slots;
      ops_[at].ends_region = false;
      ops_[at].slots = 0;
      for (inner = at + 1; inner < end; ++inner) {
        if (ops_[inner].guard == no_index) ops_[inner].guard = code_[at].inputs[0].reg;
      }
    }
  }

  // Where all lanes add an integer at one address, ptxas sums it within the warp first. Shared memory counts
  // lanes that add 1.
  void mark_atomics() {
    for (std::size_t at = 0; at < code_.size(); ++at) {
      const Instruction& atomic = code_[at];
      if (atomic.action != Action::atomic || ptx::is_floating(atomic.type) ||
          atomic.operation == Operation::exchange || atomic.operation == Operation::compare_exchange)
        continue;
      const bool counts = atomic.has("shared") && atomic.results.empty() && atomic.name == "add" &&
                          atomic.inputs[0].is_constant() && atomic.inputs[0].bits == 1;
      ops_[at].aggregates = counts || !facts_.varies_by_lane(atomic.address.reg);
    }
  }

  void unroll(Loop& loop, const std::vector<SassLoop>* sass) {
    SassLoop own;
    float slots = 0;
    std::uint32_t region_ends = 0;
    for (std::uint32_t at = loop.first; at <= loop.latch; ++at) {
      const Instruction& instruction = code_[at];
      if (instruction.action == Action::loop && at != loop.latch) return;
      region_ends += ops_[at].ends_region || ops_[at].blocks ? 1 : 0;
      slots += ops_[at].slots;
      if (ops_[at].slots > 0) own.places.insert(ops_[at].place);
      if (instruction.has("local")) {
        ++own.local_accesses;
      } else if (is_among(instruction.name, {"ld", "st"}) && !instruction.has("const")) {
        own.words += std::max(instruction.access_size() / 4, 1U);
      }
      own.multiply_adds += instruction.name == "fma" ? 1 : 0;
    }
    // The latch, and the one test that leaves the loop.
    const bool is_straight = region_ends <= 2;
    if (sass == nullptr) {
      constexpr float short_body = 40;
      loop.unrolling = is_straight && slots <= short_body ? 4 : 1;
    } else if (const SassLoop* made = matching_loop(*sass, own)) {
      const std::uint32_t copies = copies_in(*made, own);
      loop.unrolling = is_straight ? copies : 1;
      loop.spills = std::max(static_cast<float>(made->local_accesses) / static_cast<float>(copies) -
                                 static_cast<float>(own.local_accesses),
                             0.0F);
    }
    for (std::uint32_t at = loop.first; at <= loop.latch && loop.unrolling > 1; ++at) {
      const Instruction& instruction = code_[at];
      const bool steps = instruction.name == "add" && !ptx::is_floating(instruction.type) &&
                         instruction.inputs[0].reg == instruction.results[0].reg &&
                         instruction.inputs[1].is_constant();
      const std::uint32_t user = facts_.only_user[at];
      const bool tests = user != no_index && code_[user].action == Action::branch && ops_[user].ends_region;
      ops_[at].counts_loop = steps || tests || ops_[at].ends_region;
    }
  }

  MachineModel& model_;
  std::vector<MachineOp>& ops_;
  const lower::Program& program_;
  const std::vector<Instruction>& code_;
  const std::vector<std::uint32_t>& sites_;
  RegisterFacts facts_;
};

}  // namespace

MachineModel::MachineModel(const lower::Program& program, const cpu::Decoded& decoded,
                           const compiler::KernelCode& code, const Card& card)
    : prologue_slots(static_cast<float>(std::min<std::size_t>(decoded.code.presets.size(), 8))) {
  ModelBuilder(*this, program, decoded).build(code, card);
}

}  // namespace warpwalk::estimate
