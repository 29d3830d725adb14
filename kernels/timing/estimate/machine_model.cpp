#include "kernels/timing/estimate/machine_model.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "kernels/timing/estimate/register_facts.hpp"

namespace warpwalk::estimate {
namespace {

using lower::Action;
using lower::Instruction;
using lower::Type;
using results::InstructionKind;

constexpr std::uint32_t fewest_registers = 16;  // That a launch gives a thread.
constexpr float most_predicated_slots = 8;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

class OpCoster {
 public:
  OpCoster(const Card& card, bool is_nvidias) : card_(card), is_nvidias_(is_nvidias) {}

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

  // NVIDIA's compiler divides longs as words where they fit, so a long division in its PTX is the slow one.
  [[nodiscard]] MachineOp integer_division(const Instruction& instruction) const {
    const bool is_long = size_of(instruction.type) == sizeof(Bits);
    MachineOp op = sequence(Group::integer_divide, is_long && is_nvidias_ ? 3 : 1);
    op.slots *= is_signed(instruction.type) || is_long ? 0.8F : 0.55F;
    op.interval = 3 * interval(Group::special);
    return op;
  }

  [[nodiscard]] MachineOp of_integer(const Instruction& instruction) const {
    const std::string& name = instruction.name;
    const bool is_long = size_of(instruction.type) == sizeof(Bits);
    const float words = is_long ? 2 : 1;
    if (name == "mov" || instruction.type == Type::pred) return plain(0);
    if (name == "cvt") return plain(is_long && instruction.source_type == Type::s32 ? 1 : 0);
    if (name == "div" || name == "rem") return integer_division(instruction);
    if (is_among(name, {"popc", "clz", "bfind", "brev"})) return special(words);
    if (is_among(name, {"add", "sub", "neg", "shl"})) return plain(words);
    if (!is_among(name, {"mul", "mad", "mul24", "mad24", "dp4a", "dp2a"}))
      return on(Pipe::logic, Group::logic, words);
    const float long_product = instruction.has("hi") ? 6 : 3;
    MachineOp op = on(Pipe::multiply, Group::multiply, is_long ? long_product : 1);
    if (instruction.has("wide") || instruction.has("hi")) op.interval *= 2.5F;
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
    // An instruction has room only for a double's high word. Any other constant is put together first.
    for (const lower::Value& input : instruction.inputs)
      op.slots += is_double && input.is_constant() && truncate(input.bits, 4) != 0 ? 2.0F : 0.0F;
    const int each = instruction.operation == Operation::multiply_add ? 2 : 1;
    const int flops = instruction.type == Type::f16x2 ? 2 * each : each;
    op.flops = instruction.operation == Operation::compare ? none : static_cast<std::uint8_t>(flops);
    op.is_double = is_double;
    return op;
  }

  const Card& card_;
  bool is_nvidias_;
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
    const OpCoster coster(card, machine_code.assembled);
    for (std::size_t at = 0; at < code_.size(); ++at) {
      MachineOp& op = ops_.emplace_back(coster.of(narrowed(code_[at])));
      op.action = code_[at].action;
      op.place = code_[at].origin.place;
      if (program_.instructions[sites_[at]].is_added && op.action == Action::compute) fold_away(op);
    }
    find_loops();
    fuse();
    predicate();
    share_reciprocals();
    mark_atomics();
    const compiler::KernelResources& resources = machine_code.resources;
    model_.spills = {static_cast<float>(resources.spill_load_bytes) / 4,
                     static_cast<float>(resources.spill_store_bytes) / 4};
    model_.spilled_words =
        static_cast<std::uint32_t>(std::min(resources.stack_bytes, resources.spill_store_bytes) / 4);
    const std::vector<SassLoop> sass = sass_loops(machine_code.sass);
    for (Loop& loop : model_.loops) unroll(loop, sass);
    model_.depends_on_data = facts_.depends_on_data;
    model_.registers =
        std::max(machine_code.assembled ? machine_code.resources.registers : facts_.likely_registers,
                 fewest_registers);
  }

 private:
  // An address in shared memory has 32 bits, whatever the PTX says.
  [[nodiscard]] Instruction narrowed(Instruction instruction) const {
    if (instruction.action != Action::compute || ptx::is_floating(instruction.type) ||
        !facts_.only_addresses_shared(instruction.results[0].reg))
      return instruction;
    if (size_of(instruction.type) == sizeof(Bits)) instruction.type = Type::u32;
    std::erase(instruction.modifiers, "wide");
    return instruction;
  }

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
      if (code_[at].name == "mul" && ops_[at].pipe == Pipe::multiply &&
          !std::has_single_bit(code_[at].inputs[1].bits)) {
        ops_[user].pipe = Pipe::multiply;
        ops_[user].interval = ops_[at].interval;
      }
      fold_away(ops_[at]);
      has_fused[user] = true;
    }
  }

  // Much of an integer division is the divisor's reciprocal, which is worked out once between two branches,
  // or before a loop that has none.
  void share_reciprocals() {
    constexpr float rest_of_work = 0.55F;
    std::set<std::uint32_t> divisors;
    for (std::uint32_t at = 0; at < code_.size(); ++at) {
      const Instruction& division = code_[at];
      if (ops_[at].ends_region) divisors.clear();
      if (!is_among(division.name, {"div", "rem"}) || ptx::is_floating(division.type)) continue;
      const std::uint32_t divisor = division.inputs[1].reg;
      if (divisors.insert(divisor).second && divisor != no_index && !is_fixed_in_loop(divisor, ops_[at].loop))
        continue;
      ops_[at].slots *= rest_of_work;
      ops_[at].latency *= rest_of_work * rest_of_work;
      ops_[at].interval = 0;
    }
  }

  [[nodiscard]] bool is_fixed_in_loop(std::uint32_t reg, std::uint32_t loop) const {
    if (loop == no_index || !is_straight(model_.loops[loop])) return false;
    return std::none_of(&code_[model_.loops[loop].first], &code_[model_.loops[loop].latch],
                        [&](const Instruction& each) {
                          return std::ranges::count(each.results, reg, &lower::Value::reg) != 0;
                        });
  }

  // It has no branch but its latch and the one test that leaves it.
  [[nodiscard]] bool is_straight(const Loop& loop) const {
    return std::count_if(&ops_[loop.first], &ops_[loop.latch],
                         [](const MachineOp& op) { return op.ends_region || op.blocks; }) <= 1;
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
          is_among(atomic.name, {"exch", "cas", "inc", "dec"}))
        continue;
      const bool counts = atomic.has("shared") && atomic.results.empty() && atomic.name == "add" &&
                          atomic.inputs[0].is_constant() && atomic.inputs[0].bits == 1;
      ops_[at].aggregates = counts || !facts_.varies_by_lane(atomic.address.reg);
    }
  }

  void unroll(Loop& loop, const std::vector<SassLoop>& sass) {
    SassLoop own;
    for (std::uint32_t at = loop.first; at <= loop.latch; ++at) {
      const Instruction& instruction = code_[at];
      if (instruction.action == Action::loop && at != loop.latch) return;
      if (ops_[at].slots > 0) own.places.insert(ops_[at].place);
      if (instruction.has("local")) {
        (instruction.name == "ld" ? own.local.loads : own.local.stores) +=
            static_cast<float>(std::max(instruction.access_size() / 4, 1U));
      } else if (is_among(instruction.name, {"ld", "st"}) && !instruction.has("const")) {
        own.words += std::max(instruction.access_size() / 4, 1U);
      }
      own.multiply_adds += instruction.name == "fma" ? 1 : 0;
    }
    if (const SassLoop* made = matching_loop(sass, own)) {
      const std::uint32_t copies = copies_in(*made, own);
      loop.unrolling = is_straight(loop) ? copies : 1;
      const auto beyond = [&](float all, float given) {
        return std::max((all / static_cast<float>(copies)) - given, 0.0F);
      };
      if (model_.spilled_words > 0)
        loop.spills = {beyond(made->local.loads, own.local.loads),
                       beyond(made->local.stores, own.local.stores)};
      model_.spills.loads =
          std::max(model_.spills.loads - (loop.spills.loads * static_cast<float>(copies)), 0.0F);
      model_.spills.stores =
          std::max(model_.spills.stores - (loop.spills.stores * static_cast<float>(copies)), 0.0F);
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
