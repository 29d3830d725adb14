#include "visualizer/replay/thread_story.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <unordered_map>

#include "kernels/trace/events.hpp"
#include "visualizer/replay/order.hpp"

namespace warpwalk {
namespace {

// Bounds the cost of a caption deep in a long loop. Operands older than this many records go unexplained.
constexpr std::size_t look_back = 512;
constexpr std::size_t longest_working = 40;
constexpr std::size_t most_clauses = 2;

enum class Binding : std::uint8_t { sum, product, number };

// What a register holds, as arithmetic over values in the trace.
struct Term {
  std::string text;
  double value = 0;
  Binding binding = Binding::number;
  bool worked = false;      // It is more than one number.
  std::optional<Bits> raw;  // Just received by a shuffle, which moves bits of no type.
  std::string origin;       // The cell that it was just loaded from, or the lane that sent it.
};
using MaybeTerm = std::optional<Term>;

Term number(TypedValue value) {
  return {format_value(value.scalar, value.bits), to_double(value.scalar, value.bits)};
}

std::string operand_text(const Term& term, Binding needed, bool right) {
  const bool loose = right ? term.binding <= needed || term.text.starts_with('-') : term.binding < needed;
  return loose ? fmt::format("({})", term.text) : term.text;
}

MaybeTerm infix(const Term& a, const char* sign, const Term& b, Binding binding, double value) {
  return Term{fmt::format("{} {} {}", operand_text(a, binding, false), sign, operand_text(b, binding, true)),
              value, binding, true};
}

MaybeTerm combine(Operation operation, Scalar scalar, const Term& a, const Term& b) {
  const auto call = [&](const char* name, double value) {
    return Term{fmt::format("{}({}, {})", name, a.text, b.text), value, Binding::number, true};
  };
  switch (operation) {
    case Operation::add: return infix(a, "+", b, Binding::sum, a.value + b.value);
    case Operation::subtract: return infix(a, "-", b, Binding::sum, a.value - b.value);
    case Operation::multiply: return infix(a, "*", b, Binding::product, a.value * b.value);
    case Operation::divide:
      if (b.value == 0) return std::nullopt;
      return infix(a, "/", b, Binding::product,
                   is_floating(scalar) ? a.value / b.value : std::trunc(a.value / b.value));
    case Operation::minimum: return call("min", std::fmin(a.value, b.value));
    case Operation::maximum: return call("max", std::fmax(a.value, b.value));
    default: return std::nullopt;
  }
}

bool comes_to(const Term& term, TypedValue result) {
  const double value = to_double(result.scalar, result.bits);
  const double tolerance = is_floating(result.scalar) ? 1e-5 * std::fabs(value) : 0;
  return std::fabs(term.value - value) <= tolerance;
}

class Narrator {
 public:
  Narrator(const Replay& replay, std::uint32_t launch, ThreadId thread)
      : trace_(replay.trace()),
        launch_(replay.launch(launch)),
        kernel_(replay.kernel(launch)),
        thread_(thread) {}

  void pass(std::uint32_t index) {
    const Site& site = kernel_.sites[index];
    if (site.kind == SiteKind::store && !site.inputs.empty()) stack_[site.fixed_address] = input(site, 0);
    MaybeTerm term;
    if (site.kind == SiteKind::compute) term = compute(site);
    if (site.kind == SiteKind::load) term = stack_[site.fixed_address];
    for (const std::uint32_t result : site.results)
      registers_[result] = site.results.size() == 1 ? term : std::nullopt;
  }

  void follow(const Record& record, bool telling) {
    const Site& site = kernel_.sites[record.site];
    const std::uint32_t lane = thread_.thread % warp_size;
    events_.clear();
    append_events(trace_, launch_, record, lane, events_);
    for (std::size_t part = 0; part < events_.size() && telling; ++part) tell(site, record, part);

    if (site.kind == SiteKind::set && !site.inputs.empty())
      registers_[site.inputs[0]] = number(events_[0].value);
    for (const std::uint32_t result : site.results) registers_[result].reset();
    if (site.kind == SiteKind::shuffle && !site.results.empty()) {
      Term term = number(events_[0].value);
      term.raw = events_[0].value.bits;
      term.origin = fmt::format("t{}", thread_.thread - lane + events_[0].source_lane);
      registers_[site.results[0]] = term;
    }
    for (std::size_t part = 0; site.kind == SiteKind::load && part < site.results.size(); ++part) {
      const Address address = record.columns[column::address][lane] + (part * size_of(site.scalar));
      const Scalar scalar = scalar_at(find_array(trace_, launch_, address), address, site.scalar);
      Term term = number({scalar, record.columns.at(column::first_part + part)[lane]});
      if (telling && part < events_.size()) term.origin = cell_name(site, record, part);
      registers_[site.results[part]] = term;
    }
  }

  [[nodiscard]] std::string story() const {
    std::vector<std::string> clauses = skips_;
    const std::vector<std::string>& rest = changes_.empty() ? reads_ : changes_;
    clauses.insert(clauses.end(), rest.begin(), rest.end());
    if (clauses.size() > most_clauses) {
      clauses.resize(most_clauses);
      clauses.emplace_back("...");
    }
    return fmt::format("{}", fmt::join(clauses, ", "));
  }

 private:
  MaybeTerm input(const Site& site, std::size_t k, std::optional<Scalar> scalar = std::nullopt) {
    if (k >= site.inputs.size() || site.inputs[k] == no_index) return std::nullopt;
    const MaybeTerm& term = registers_[site.inputs[k]];
    if (!term || !term->raw || !scalar) return term;
    Term typed = number({*scalar, *term->raw});
    typed.origin = term->origin;
    return typed;
  }

  // A 64-bit value is shuffled in halves. One site then shifts the high half up by a constant, and the next
  // joins the low half to it.
  MaybeTerm joined_halves(const Site& site) {
    MaybeTerm high = input(site, 0);
    if (site.inputs.size() != 2 || !high || !high->raw) return std::nullopt;
    if (site.inputs[1] == no_index) {
      high->raw = *high->raw << 32;
      return high;
    }
    const MaybeTerm low = input(site, 1);
    if (!low || !low->raw) return std::nullopt;
    high->raw = *high->raw | *low->raw;
    return high;
  }

  MaybeTerm compute(const Site& site) {
    if (site.operation == Operation::copy)
      return site.inputs.size() == 1 ? input(site, 0) : joined_halves(site);
    const MaybeTerm a = input(site, 0, site.scalar);
    const MaybeTerm b = input(site, 1, site.scalar);
    if (!a || !b || a->text.size() + b->text.size() > longest_working) return std::nullopt;
    if (site.operation != Operation::multiply_add) return combine(site.operation, site.scalar, *a, *b);
    const MaybeTerm product = combine(Operation::multiply, site.scalar, *a, *b);
    const MaybeTerm c = input(site, 2, site.scalar);
    return product && c ? combine(Operation::add, site.scalar, *product, *c) : std::nullopt;
  }

  [[nodiscard]] std::string cell_name(const Site& site, const Record& record, std::size_t part) const {
    const std::uint32_t size = size_of(site.scalar);
    const Address address = record.columns[column::address][thread_.thread % warp_size] + (part * size);
    const Array* array = find_array(trace_, launch_, address);
    if (array == nullptr || array->name.empty()) return "a bad address";
    return cell_text(*array, offset_of(address), size);
  }

  void assign(const std::string& target, const MaybeTerm& term, TypedValue value) {
    const std::string result = value_text(trace_, launch_, value);
    const bool holds = term && value.scalar != Scalar::pointer && comes_to(*term, value);
    if (holds && term->worked) {
      changes_.push_back(fmt::format("{} = {} = {}", target, term->text, result));
    } else if (holds && !term->origin.empty()) {
      changes_.push_back(fmt::format("{} = {} from {}", target, result, term->origin));
    } else {
      changes_.push_back(fmt::format("{} = {}", target, result));
    }
  }

  void tell(const Site& site, const Record& record, std::size_t part) {
    const Event& event = events_[part];
    if (event.kind == EventKind::set) {
      assign(event.name, input(site, 0, event.value.scalar), event.value);
      return;
    }
    if (!is_access(site.kind)) return;
    const std::string cell = cell_name(site, record, part);
    if (event.skipped) {
      skips_.push_back(fmt::format("cannot {} {}", event.kind == EventKind::load ? "read" : "write", cell));
    } else if (event.kind == EventKind::load) {
      reads_.push_back(fmt::format("{} is {}", cell, value_text(trace_, launch_, event.value)));
    } else if (event.kind == EventKind::store) {
      assign(cell, input(site, part, event.value.scalar), event.value);
    } else {
      assign(cell,
             combine(event.operation, event.value.scalar, number(event.old_value), number(event.operand)),
             event.value);
    }
  }

  const Trace& trace_;
  const Launch& launch_;
  const Kernel& kernel_;
  ThreadId thread_;
  std::unordered_map<std::uint32_t, MaybeTerm> registers_;
  std::unordered_map<Address, MaybeTerm> stack_;
  std::vector<Event> events_;
  std::vector<std::string> skips_;
  std::vector<std::string> changes_;
  std::vector<std::string> reads_;
};

}  // namespace

std::string thread_story(const Replay& replay, std::uint32_t step, ThreadId thread) {
  const Step& here = replay.steps().at(step);
  const Order& order = replay.order(here.launch);
  const std::optional<WarpRange> warps = order.warps_of(thread.block);
  if (!warps) return "";
  const std::uint32_t lane = thread.thread % warp_size;
  const std::span<const std::uint32_t> history =
      order.history(warps->first + (thread.thread / warp_size), here.end_beat);
  std::vector<const Piece*> own;
  for (std::size_t k = history.size(); k-- > 0 && own.size() < look_back;) {
    if (has_lane(order.piece(history[k]).lanes, lane)) own.push_back(&order.piece(history[k]));
  }
  std::ranges::reverse(own);

  Narrator narrator(replay, here.launch, thread);
  Record record;
  std::uint32_t site = no_index;
  for (const Piece* piece : own) {
    walk_unrecorded(replay.kernel(here.launch), site, [&](std::uint32_t index) { narrator.pass(index); });
    order.read(*piece, record);
    narrator.follow(record, piece->beat >= here.first_beat);
    site = site_after(order.site(piece->beat), record, lane);
  }
  return narrator.story();
}

}  // namespace warpwalk
