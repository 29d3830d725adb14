#include "lessons/engine/lesson/shown_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "kernels/base/mapped.hpp"
#include "kernels/base/words.hpp"
#include "lessons/engine/lesson/board.hpp"
#include "lessons/engine/lesson/figures.hpp"
#include "lessons/engine/lesson/moment.hpp"
#include "messages/lessons.hpp"
#include "visualizer/diagrams/cell_refs.hpp"
#include "visualizer/replay/array_shapes.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::lesson {
namespace {

std::string threads_answer(const std::set<replay::ThreadId>& threads, const LaunchConfig& config) {
  std::map<std::uint64_t, std::vector<Figure>> by_block;
  const bool is_flat = config.block.count() == config.block.x;
  for (const replay::ThreadId id : threads)
    by_block[id.block].push_back(is_flat ? Figure::of_thread(id)
                                         : Figure::of_text(replay::position_text(config.block, id.thread)));
  std::string text;
  for (const auto& [block, some] : by_block) {
    text += fmt::format("{}thread{} {}", text.empty() ? "" : "; ", some.size() == 1 ? "" : "s",
                        to_string(Figure::of_list(some)));
    if (config.grid.count() > 1) text += " of block " + replay::position_text(config.grid, block);
  }
  return text.empty() ? "no thread" : text;
}

std::string cells_answer(std::vector<Figure> cells) {
  if (cells.empty()) return "no cell";
  std::ranges::sort(cells, {}, [](const Figure& cell) { return cell.as_cell().ref; });
  std::vector<std::string> names;
  bool unbroken = cells.size() > 3;
  for (const Figure& cell : cells) {
    const Figure::Cell& first = cells.front().as_cell();
    unbroken = unbroken && region_of(cell.cell->ref.address) == region_of(first.ref.address) &&
               std::cmp_equal(cell.cell->index - first.index, names.size());
    names.push_back(cell.cell->name);
  }
  return unbroken ? fmt::format("{} to {}", names.front(), names.back()) : words::listed(names);
}

void add_named(const spec::InputValue& name, const Viewpoint& at, BoardPlan& plan) {
  if (const std::optional<unsigned> region = region_named(at, name.text)) {
    plan.regions.push_back(*region);
    return;
  }
  const auto threads = std::min<std::uint64_t>(at.config().block.count(), most_on_board);
  for (std::uint32_t thread = 0; thread < threads; ++thread) {
    if (!variable_of(at.replay(), at.step, {at.block(), thread}, name.text)) continue;
    plan.variables.push_back(name.text);
    return;
  }
  name.fail(msg::nothing_to_ask());
}

void check_on_board(const Guess& answer, const BoardPlan& plan, const Viewpoint& at) {
  for (const replay::ThreadId id : answer.threads) {
    if (std::ranges::count(plan.blocks, id.block) == 0 ||
        id.thread >= std::min<std::uint64_t>(most_on_board, at.config().block.count()))
      throw InputError(msg::thread_not_shown(id.thread, id.block));
  }
  for (const replay::CellRef& cell : answer.cells) {
    const unsigned region = region_of(cell.address);
    if (std::ranges::count(plan.regions, region) == 0) throw InputError(msg::array_not_shown());
    const Array& array = array_in(at.replay(), at.launch(), region);
    const std::uint64_t slot = diagrams::slot_at(array, offset_of(cell.address));
    if (slot >= most_on_board || diagrams::slots_ref(array, {region, {plan.block}}, slot, slot) != cell)
      throw InputError(
          msg::element_not_shown(replay::element_text(array, diagrams::element_of(array, cell))));
  }
}

Guess guess_from(const Figure& figure, const Prediction& prediction, const Viewpoint& at) {
  Guess guess;
  if (prediction.kind == AnswerKind::number || prediction.kind == AnswerKind::choice) {
    guess.number = figure.number().real;
    if (prediction.kind == AnswerKind::choice &&
        (figure.integer() < 1 || std::cmp_greater(figure.integer(), prediction.choices.size())))
      throw InputError(msg::answer_not_a_choice(figure.integer(), prediction.choices.size()));
    return guess;
  }
  for (const Figure& item : figure.list()) {
    if (item.kind == Figure::Kind::list) {
      Guess inner = guess_from(item, prediction, at);
      guess.threads.merge(inner.threads);
      guess.cells.merge(inner.cells);
    } else if (prediction.kind == AnswerKind::cells) {
      guess.cells.insert(item.as_cell().ref);
    } else {
      guess.threads.insert(thread_meant(at, item));
    }
  }
  return guess;
}

std::string answer_text_of(const Figure& figure, const AskedPrediction& asked, const Viewpoint& at) {
  switch (asked.kind) {
    case AnswerKind::number: return to_string(figure);
    case AnswerKind::choice: return plain_text(asked.choices.at(figure.integer() - 1));
    case AnswerKind::threads: return threads_answer(asked.answer.threads, at.config());
    case AnswerKind::cells: break;
  }
  std::map<replay::CellRef, Figure> cells;
  const std::function<void(const Figure&)> gather = [&](const Figure& some) {
    if (some.cell) cells.emplace(some.cell->ref, some);
    std::ranges::for_each(some.items, gather);
  };
  gather(figure);
  const auto values = std::views::values(cells);
  return cells_answer({values.begin(), values.end()});
}

// None if there would be nothing on it. The answer must be.
std::optional<BoardPlan> plan_board(const Prediction& prediction, const Guess& answer, const Viewpoint& at) {
  if (prediction.shows_nothing && !is_clicked(prediction.kind)) return std::nullopt;
  const LaunchConfig& config = at.config();
  BoardPlan plan{at.step, at.block()};
  for (const spec::InputValue& name : prediction.show) add_named(name, at, plan);
  if (plan.regions.empty()) {
    for (const unsigned region : named_regions(at.replay(), at.launch())) {
      const Array& array = array_in(at.replay(), at.launch(), region);
      const bool answers = std::ranges::any_of(
          answer.cells, [&](const replay::CellRef& cell) { return region_of(cell.address) == region; });
      if (array.space != Space::local &&
          (answers || (!prediction.shows_nothing && slot_count(array) <= most_on_board)))
        plan.regions.push_back(region);
    }
  }
  if (config.grid.count() <= most_on_board / config.block.count()) {
    plan.blocks.resize(config.grid.count());
    std::iota(plan.blocks.begin(), plan.blocks.end(), 0);
  } else if (config.block.count() <= most_on_board || prediction.kind == AnswerKind::threads ||
             !plan.variables.empty()) {
    plan.blocks = {plan.block};
  }
  for (const auto& [region, lattice] : find_array_shapes(at.replay(), at.launch())) {
    if (lattice.height > 1) plan.widths[region] = lattice.width;
  }
  prediction.answer.blame([&] { check_on_board(answer, plan, at); });
  if (plan.blocks.empty() && plan.regions.empty()) return std::nullopt;
  return plan;
}

class PageSetter {
 public:
  PageSetter(const LessonPage& page, const PageRuns& runs, const Glossary& glossary)
      : page_(page), runs_(runs), glossary_(glossary) {}

  ShownPage set() {
    scope_.timing = runs_.timing.get();
    scope_.chart = page_.chart.text;
    attempt([&] { find_moments(); });
    shown_.text = prose(page_.text, scope_);
    shown_.notes = prose(page_.notes, scope_);
    for (const std::vector<spec::InputValue>& row : page_.table)
      shown_.table.push_back(mapped<Prose>(row, [&](const auto& cell) { return prose(cell, scope_); }));
    if (page_.prediction && (!page_.run || runs_.run))
      attempt([&] { shown_.prediction = ask(*page_.prediction); });
    return std::move(shown_);
  }

 private:
  // Returns the stand-in for what `work` could not give.
  std::string attempt(const std::function<void()>& work) {
    try {
      work();
      return "";
    } catch (const RunPending&) {
      return "…";
    } catch (const InputError& error) {
      std::ranges::copy(error.diagnostics(), std::back_inserter(shown_.problems));
      return "?";
    }
  }

  static Figure figure(const spec::InputValue& expression, const FigureScope& scope) {
    return expression.blame([&] { return work_out(expression.text, scope); });
  }

  // A cell that nothing wrote would read as "?" in the sentence.
  static std::string figure_text(const spec::InputValue& expression, const FigureScope& scope) {
    const Figure value = figure(expression, scope);
    for (const Figure& item : value.list()) {
      if (item.cell) expression.blame([&] { return item.number(); });
    }
    return to_string(value);
  }

  Prose prose(const spec::InputValue& given, const FigureScope& scope) {
    return set_prose(given.text, glossary_, [&](const std::string& expression) {
      std::string text;
      const std::string stand_in =
          attempt([&] { text = figure_text({given.name, expression, given.file, given.line}, scope); });
      return text + stand_in;
    });
  }

  static FoundMoment moment(const spec::InputValue& given, const Viewpoint& at) {
    return given.blame([&] { return find_moment(at.run(), parse_moment(given.text), at.wanted_block); });
  }

  void choose_block() {
    if (page_.block.text.empty()) return;
    Viewpoint& here = scope_.here;
    const std::optional<std::uint32_t> launch = parse_moment(page_.run->at.text).launch;
    if (launch && *launch < here.replay().trace().launches.size())
      here.step = here.replay().start_step(*launch);
    page_.block.blame([&] { here.choose_block(figure(page_.block, scope_).integer()); });
    shown_.selection.block = here.wanted_block;
  }

  // A finding's own block and cell come into sight, unless the page chooses.
  void look_at(const findings::Finding& finding) {
    if (!finding.cells.empty()) shown_.selection.cell = finding.cells.front();
    if (page_.block.text.empty() && !finding.threads.empty())
      shown_.selection.block = scope_.here.wanted_block = finding.threads.front().block;
  }

  void find_moments() {
    if (!page_.run) return;
    Viewpoint& here = scope_.here;
    if (page_.beside) scope_.beside = {true, runs_.beside.get(), values_of(*page_.beside, runs_.choices)};
    here = {true, runs_.run.get(), values_of(*page_.run, runs_.choices)};
    if (runs_.timing) {
      const std::vector<results::Chart>& charts = runs_.timing->charts;
      if (const auto chart = std::ranges::find(charts, page_.chart.text, &results::Chart::name);
          chart != charts.end())
        shown_.selection.pages["chart"] = chart - charts.begin();
    }
    if (page_.view == ViewKind::speed)
      shown_.selection.pages[diagrams::speed_part_key] = static_cast<std::uint64_t>(page_.speed_part);
    attempt([&] { choose_block(); });
    const FoundMoment found = moment(page_.run->at, here);
    shown_.step = here.step = found.step;
    shown_.selection.call = found.call;
    shown_.finding = found.finding;
    if (found.finding) look_at(here.run().report.findings[*found.finding]);
    if (!here.replay().steps().empty()) shown_.selection.block = here.block();
    if (!page_.thread.text.empty())
      shown_.selection.thread =
          page_.thread.blame([&] { return thread_meant(here, figure(page_.thread, scope_)).thread; });
    if (!page_.beside) return;
    scope_.beside.wanted_block = here.wanted_block;
    shown_.beside_step = scope_.beside.step = moment(page_.beside->at, scope_.beside).step;
  }

  FigureScope move_on(const Prediction& prediction, AskedPrediction& asked) const {
    FigureScope then = scope_;
    asked.selection = shown_.selection;
    if (!page_.run) return then;
    const bool stays = !diagrams::follows_steps(page_.view) || shown_.selection.call;
    FoundMoment found{std::min(shown_.step + (stays ? 0 : 1), then.here.run().last_step()),
                      shown_.selection.call};
    if (!prediction.then.text.empty()) found = moment(prediction.then, then.here);
    if (found.step < shown_.step) prediction.then.fail(msg::before_page_moment());
    asked.then = then.here.step = found.step;
    asked.selection.call = found.call;
    if (!then.here.replay().steps().empty()) asked.selection.block = then.here.block();
    return then;
  }

  AskedPrediction ask(const Prediction& prediction) {
    AskedPrediction asked{
        .kind = prediction.kind, .ask = prose(prediction.ask, scope_), .tolerance = prediction.tolerance};
    for (const spec::InputValue& choice : prediction.choices) asked.choices.push_back(prose(choice, scope_));
    const FigureScope then = move_on(prediction, asked);
    const Figure answer = figure(prediction.answer, then);
    asked.answer = prediction.answer.blame([&] { return guess_from(answer, prediction, then.here); });
    asked.answer_text = answer_text_of(answer, asked, then.here);
    asked.why = prose(prediction.why, then);
    for (const Prediction::Mistake& mistake : prediction.mistakes) {
      attempt([&] {
        const Guess guess = mistake.answer.blame(
            [&] { return guess_from(figure(mistake.answer, then), prediction, then.here); });
        if (!judge(asked, guess).right) asked.mistakes.push_back({guess, prose(mistake.why, then)});
      });
    }
    if (is_clicked(prediction.kind) ||
        (page_.run && diagrams::follows_steps(page_.view) && !scope_.here.replay().steps().empty()))
      asked.board =
          prediction.answer.blame([&] { return plan_board(prediction, asked.answer, scope_.here); });
    return asked;
  }

  const LessonPage& page_;
  const PageRuns& runs_;
  const Glossary& glossary_;
  FigureScope scope_;
  ShownPage shown_;
};

}  // namespace

ShownPage show_page(const LessonPage& page, const PageRuns& runs, const Glossary& glossary) {
  return PageSetter(page, runs, glossary).set();
}

}  // namespace warpwalk::lesson
