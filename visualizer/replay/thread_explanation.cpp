#include "visualizer/replay/thread_explanation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <unordered_map>

#include "kernels/trace/packed_values.hpp"
#include "visualizer/replay/evaluation.hpp"
#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::replay {
namespace {

// Bounds the cost of a caption deep in a long loop. Operands older than this many records go unexplained.
constexpr std::size_t look_back = 512;
constexpr std::size_t longest_evaluation = 40;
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

bool is_name(const Expression& expression) { return expression.kind == Expression::Kind::name; }

// An index is worth showing with its names too.
std::string text_of(const SourceAssignment& assignment, const Evaluation& evaluation) {
  std::string numbers = evaluation.worked ? evaluation.text : "";
  const std::string written = to_string(*assignment.value);
  const bool is_index =
      is_name(assignment.target) && !assignment.compound && evaluation.whole && !evaluation.reads_memory;
  if (!is_index || written == evaluation.text || assignment.value->kind == Expression::Kind::number)
    return numbers;
  return numbers.empty() ? written : fmt::format("{} = {}", written, numbers);
}

// Matches what a thread did to the expressions on its source line.
class LineReader {
 public:
  LineReader(const LineCode& code, ThreadValues values) : code_(code), values_(std::move(values)) {}

  ThreadValues& values() { return values_; }

  // What stands between "i =" and "= 11". Empty unless just one assignment on the line can be meant.
  [[nodiscard]] std::string variable_evaluation(const Event& set, bool advances_loop) const {
    const auto sets_it = [&](const SourceAssignment& each) {
      return is_name(each.target) && each.target.text == set.name;
    };
    const bool is_counter = std::ranges::any_of(
        code_.assignments, [&](const SourceAssignment& each) { return sets_it(each) && each.advances_loop; });
    return evaluation(set.value, [&](const SourceAssignment& each) {
      return sets_it(each) && (!is_counter || each.advances_loop == advances_loop);
    });
  }

  [[nodiscard]] std::string cell_evaluation(Address address, TypedValue value) const {
    return evaluation(value, [&](const SourceAssignment& each) {
      const std::optional<EvaluatedElement> cell = values_.find_cell(each.target);
      return cell && cell->dimensions == 0 && cell->address == address;
    });
  }

  // Adds the subscripts that lead to the element `name` and are more than a lone number.
  void add_subscripts(Address address, const std::string& name, std::vector<std::string>& texts) const {
    for (const Expression& subscript : code_.subscripts) {
      const std::optional<EvaluatedElement> cell = values_.find_cell(subscript);
      if (!cell || !cell->worked || cell->dimensions > 0 || cell->address != address) continue;
      const std::string written = to_string(subscript);
      const std::string text =
          fmt::format("{}{} = {}", written, cell->text == written ? "" : " = " + cell->text, name);
      if (std::ranges::count(texts, text) == 0) texts.push_back(text);
    }
  }

  // "0 < 2", if the condition comes to `holds`.
  [[nodiscard]] std::optional<std::string> test_evaluation(bool holds) const {
    const std::optional<Evaluation> test =
        code_.condition ? values_.evaluate(*code_.condition) : std::nullopt;
    if (!test || (test->value != 0) != holds) return std::nullopt;
    return test->worked ? test->text : to_string(*code_.condition);
  }

 private:
  [[nodiscard]] std::string evaluation(TypedValue result,
                                       const std::function<bool(const SourceAssignment&)>& fits) const {
    std::optional<std::string> found;
    for (const SourceAssignment& each : code_.assignments) {
      if (!fits(each)) continue;
      const std::optional<Evaluation> worked = each.value ? values_.evaluate(*each.value) : std::nullopt;
      if (!worked) return "";
      if (!comes_to(worked->value, result)) continue;
      if (found) return "";
      found = text_of(each, *worked);
    }
    return found.value_or("");
  }

  const LineCode& code_;
  ThreadValues values_;
};

class Narrator {
 public:
  Narrator(const Replay& replay, std::uint32_t launch, ThreadId thread, LineReader line)
      : trace_(replay.trace()),
        launch_(replay.launch(launch)),
        kernel_(replay.kernel(launch)),
        paths_(replay.order(launch).paths()),
        thread_(thread),
        line_(std::move(line)) {}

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
      if (telling && reads_.empty() && !events_[0].skipped)
        reads_.push_back("takes the value of " + term.origin);
    }
    for (std::size_t part = 0; site.kind == SiteKind::load && part < site.results.size(); ++part) {
      const Address address = record.columns[column::address][lane] + (part * size_of(site.scalar));
      const Scalar scalar = scalar_at(find_array(trace_, launch_, address), address, site.scalar);
      Term term = number({scalar, record.columns.at(column::first_part + part)[lane]});
      if (telling && part < events_.size() && !events_[part].skipped)
        term.origin = cell_name(site, record, part);
      registers_[site.results[part]] = term;
    }
  }

  [[nodiscard]] ThreadExplanation explanation() const {
    std::vector<std::string> clauses = skips_;
    std::vector<std::string> rest = changes_.empty() ? reads_ : changes_;
    if (changes_.empty() && verdict_) rest = {fmt::format("{} is {}", test_, *verdict_)};
    clauses.insert(clauses.end(), rest.begin(), rest.end());
    if (clauses.size() > most_clauses) {
      clauses.resize(most_clauses);
      clauses.emplace_back("...");
    }
    return {fmt::format("{}", fmt::join(clauses, ", ")), subscripts_, verdict_};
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
    if (!a || !b || a->text.size() + b->text.size() > longest_evaluation) return std::nullopt;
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

  // The source knows constants and names. The registers know what shuffles and calls gave.
  void assign(const std::string& target, const std::string& from_source, const MaybeTerm& term,
              TypedValue value) {
    const std::string result = value_text(trace_, launch_, value);
    const bool holds = term && comes_to(term->value, value);
    const std::string evaluation = from_source.empty() && holds && term->worked ? term->text : from_source;
    if (!evaluation.empty()) {
      changes_.push_back(fmt::format("{} = {} = {}", target, evaluation, result));
    } else if (holds && !term->origin.empty()) {
      changes_.push_back(fmt::format("{} = {} from {}", target, result, term->origin));
    } else {
      changes_.push_back(fmt::format("{} = {}", target, result));
    }
  }

  void tell_set(const Site& site, const Record& record, const Event& event) {
    assign(event.name, line_.variable_evaluation(event, paths_.advances_loop(record.site)),
           input(site, 0, event.value.scalar), event.value);
    const Address address = record.columns[column::address][thread_.thread % warp_size];
    line_.values().note_variable(
        site.kind == SiteKind::set ? site.variable : find_array(trace_, launch_, address)->variable,
        event.value.bits);
  }

  // Compiled code jumps forward when a condition fails, and back when it holds.
  void tell_branch(const Site& site, const Record& record, const Event& event) {
    const bool holds = (event.value.bits != 0) == (site.target <= record.site);
    const std::optional<std::string> test = line_.test_evaluation(holds);
    verdict_ = test ? std::optional(holds) : std::nullopt;
    test_ = test.value_or("");
  }

  void tell(const Site& site, const Record& record, std::size_t part) {
    const Event& event = events_[part];
    line_.values().move_to(site);
    if (event.kind == EventKind::set) tell_set(site, record, event);
    if (event.kind == EventKind::branch) tell_branch(site, record, event);
    if (event.kind == EventKind::set || !is_access(site.kind)) return;
    const std::string cell = cell_name(site, record, part);
    const Address address =
        record.columns[column::address][thread_.thread % warp_size] + (part * size_of(site.scalar));
    line_.add_subscripts(address, cell, subscripts_);
    const Array* array = find_array(trace_, launch_, address);
    if (event.skipped) {
      skips_.push_back(fmt::format("cannot {} {}", event.kind == EventKind::load ? "read" : "write", cell));
    } else if (const std::vector<PackedValue> packed = unpack(array, address, event.value); !packed.empty()) {
      const bool reads = event.kind == EventKind::load;
      std::ranges::move(packed_texts(*array, packed, reads ? "is" : "="),
                        std::back_inserter(reads ? reads_ : changes_));
    } else if (event.kind == EventKind::load) {
      reads_.push_back(fmt::format("{} is {}", cell, value_text(trace_, launch_, event.value)));
      line_.values().note_load(address, event.value);
    } else if (event.kind == EventKind::store) {
      assign(cell, line_.cell_evaluation(address, event.value), input(site, part, event.value.scalar),
             event.value);
    } else {
      assign(cell, "",
             combine(event.operation, event.value.scalar, number(event.old_value), number(event.operand)),
             event.value);
    }
  }

  const Trace& trace_;
  const Launch& launch_;
  const Kernel& kernel_;
  const Paths& paths_;
  ThreadId thread_;
  LineReader line_;
  std::unordered_map<std::uint32_t, MaybeTerm> registers_;
  std::unordered_map<Address, MaybeTerm> stack_;
  std::vector<Event> events_;
  std::vector<std::string> skips_;
  std::vector<std::string> changes_;
  std::vector<std::string> reads_;
  std::vector<std::string> subscripts_;
  std::optional<bool> verdict_;
  std::string test_;
};

}  // namespace

StepExplainer::StepExplainer(const Replay& replay, std::uint32_t step, std::uint64_t block)
    : replay_(replay),
      step_(step),
      block_(block),
      source_(replay.trace().files.at(replay.steps().at(step).place.file).text),
      code_(source_.line(replay.steps()[step].place.line)) {}

std::string StepExplainer::condition() const { return code_.condition ? to_string(*code_.condition) : ""; }

ThreadExplanation StepExplainer::explain(std::uint32_t thread) {
  const Step& here = replay_.steps()[step_];
  const ExecutionOrder& order = replay_.order(here.launch);
  const std::uint32_t warp = thread / warp_size;
  const std::uint32_t lane = thread % warp_size;
  const std::span<const std::uint32_t> history =
      order.history(order.warps_of(block_)->first + warp, here.end_tick);
  std::vector<const RecordSlice*> own;
  for (std::size_t k = history.size(); k-- > 0 && own.size() < look_back;) {
    if (has_lane(order.slice(history[k]).lanes, lane)) own.push_back(&order.slice(history[k]));
  }
  std::ranges::reverse(own);

  if (!before_.contains(warp)) before_[warp] = warp_state(replay_, step_ - 1, block_, warp);
  const ThreadId id{block_, thread};
  Narrator narrator(replay_, here.launch, id,
                    {code_, {replay_, here.launch, id, source_, before_[warp].at(lane).variables}});
  Record record;
  std::uint32_t site = no_index;
  for (const RecordSlice* slice : own) {
    walk_unrecorded(replay_.kernel(here.launch), site, [&](std::uint32_t index) { narrator.pass(index); });
    order.read(*slice, record);
    narrator.follow(record, slice->tick >= here.first_tick);
    site = site_after(order.site(slice->tick), record, lane);
  }
  return narrator.explanation();
}

}  // namespace warpwalk::replay
