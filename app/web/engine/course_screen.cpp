#include "app/web/engine/course_screen.hpp"

#include "app/session/lesson_labels.hpp"
#include "app/web/engine/cards.hpp"
#include "app/web/engine/course_state.hpp"
#include "kernels/compiler/stray_characters.hpp"
#include "lessons/engine/lesson/board.hpp"

namespace warpwalk::engine {

using lesson::PagePanel;

void CourseScreen::keep_together() {
  session::UiState& ui = learner_.ui;
  if (!ui.compared) return;
  // Each run opens at a moment of its own, and they fall into step once either moves.
  if (std::exchange(placing_, learner_.placings) != learner_.placings)
    lockstep_.accept(ui.main.player, ui.compared->player);
  lockstep_.join(ui.main.player, ui.compared->player);
}

// What stands in the diagram's place.
const char* CourseScreen::stage() const {
  const lesson::LessonPage& page = learner_.page();
  if (!learner_.ui.main.errors.empty()) return "problems";
  if (learner_.attempt) return "exercise";
  if (learner_.is_asking() && learner_.shown.prediction->board && learner_.runs.run) return "board";
  if (!page.versions.empty()) return "versions";
  if (!page.table.empty()) return "table";
  if (learner_.ui.main.player.run()) return "run";
  if (!page.run || learner_.is_asking()) return "none";
  return learner_.is_busy() ? "busy" : "stopped";
}

void CourseScreen::show_board(State& state, const Display& display) {
  const std::optional<diagrams::Size> frame = display.frame("board");
  if (!frame) return;
  const lesson::AskedPrediction& prediction = *learner_.shown.prediction;
  const lesson::Guess& guess = learner_.predicting.guess;
  const diagrams::Drawing drawing =
      draw_board(learner_.runs.run->replay, prediction, guess, *frame, display.style);
  Json& board = state["board"] = picture_json(drawing, display.style.fonts);
  Json& targets = board["targets"] = Json::array();
  targets_.clear();
  for (const diagrams::Hit& hit : drawing.hits) {
    lesson::Guess toggled = guess;
    const bool counts = is_clicked(prediction.kind) && toggle(toggled, hit);
    targets.push_back({{"rect", {hit.rect.x, hit.rect.y, hit.rect.width, hit.rect.height}},
                       {"name", hit.tooltip},
                       {"index", counts ? Json(targets_.size()) : Json()},
                       {"isChosen", toggled.threads.size() + toggled.cells.size() <
                                        guess.threads.size() + guess.cells.size()}});
    if (counts) targets_.push_back(hit);
  }
}

void CourseScreen::show_paused_source(State& state) {
  for (std::size_t side = 0; side < 2; ++side) {
    const auto& run = side == 0 ? learner_.runs.run : learner_.runs.beside;
    if (!run) continue;
    const Place place = paused_place(learner_, side == 1);
    panels_.at(side).show_plain_source(state, run->replay.trace().files.at(place.file), place.line);
  }
}

void CourseScreen::show_runs(State& state, const Display& display) {
  const lesson::LessonPage& page = learner_.page();
  const bool is_chart = !learner_.attempt && page.view == ViewKind::timing;
  const auto has = [&](PagePanel panel) { return learner_.attempt || page.panels.contains(panel); };
  if (learner_.attempt || diagrams::follows_steps(page.view))
    show_transport(state, workspace(leader()).player, display);
  keep_together();
  const std::size_t sides = learner_.ui.compared ? 2 : 1;
  for (std::size_t side = 0; side < sides; ++side) {
    session::Workspace& shown = workspace(side);
    const diagrams::LoadedRun& run = *shown.player.run();
    panels_.at(side).show(
        state, shown, display,
        {.title = sides == 2 ? half_title(learner_, side == 1, run) : "",
         .diagram = page.table.empty() && page.versions.empty(),
         .steps = !is_chart,
         .caption = has(PagePanel::caption),
         .source = has(PagePanel::source) && !is_chart && !page.listing && page.versions.empty(),
         .variables = has(PagePanel::variables) && sides == 1 && !is_chart,
         .other = learner_.ui.other_than(shown)},
        jobs_.compiler_of(run.replay.trace()));
    // An exercise's verdict has its findings.
    state["cards" + std::to_string(side)] =
        cards_json(shown, display,
                   {.findings = !learner_.attempt && has(PagePanel::findings),
                    .unasked = learner_.attempt ? shown.player.finding() : learner_.shown.finding,
                    .output = has(PagePanel::output)});
  }
  if (is_chart && has(PagePanel::source)) show_paused_source(state);
}

void CourseScreen::show_exercise(State& state, const Display& display) {
  const std::string& text = learner_.attempt->text.text();
  const progress::PageKey key = progress::key_of(learner_.lesson(), learner_.place->page);
  const bool is_new_page = std::exchange(answer_visit_, learner_.visits) != learner_.visits;
  if (is_new_page || typed_answer_ != text) {
    typed_answer_ = text;
    const int revision = answer_.is_null() ? 0 : answer_.at("revision").get<int>() + 1;
    answer_ = {{"text", text},
               {"revision", revision},
               {"key", Json::array({key.lesson, key.page})},
               {"isNew", is_new_page}};
  }
  state["answer"] = answer_;
  state["canRepair"] = compiler::with_plain_characters(text) != text;
  state["exercise"] = exercise_json(learner_);
  state["verdict"] = verdict_json(learner_);
  if (learner_.ui.main.player.run()) show_runs(state, display);
}

void CourseScreen::show_page(State& state, const Display& display) {
  const lesson::LessonPage& page = learner_.page();
  const session::Workspace& main = learner_.ui.main;
  const std::string_view kind = stage();
  state["position"] = position_json(learner_, is_core_only_);
  state["words"] = words_json(learner_);
  state["stage"] = kind;
  state["activity"] = main.activity;
  state["sliders"] = sliders_json(main);
  if (page.shuffles)
    state["shuffle"] = {{"order", order_text(learner_)},
                        {"isShuffled", learner_.choices.schedule.has_value()}};
  if (learner_.shown.prediction) state["prediction"] = prediction_json(learner_);
  if (kind == "problems") state["problems"] = problems_json(main.errors);
  if (kind == "board") show_board(state, display);
  if (kind == "versions") state["versions"] = versions_json(page);
  if (kind == "table") state["table"] = table_json(learner_.shown);
  if (learner_.attempt) {
    show_exercise(state, display);
    return;
  }
  const session::Player& player = main.player;
  if (player.run()) {
    show_runs(state, display);
    state["isAway"] =
        (player.step() != learner_.home_step() && !player.playing()) || player.view != page.view;
    state["canEdit"] = page.run->kind == lesson::PageInput::Kind::kernel;
  } else if (page.panels.contains(PagePanel::source) && !page.listing && kind != "versions") {
    show_paused_source(state);
  }
  if (page.listing)
    panels_[0].show_plain_source(state, {page.listing->name, page.listing->text}, page.marked_line);
}

void CourseScreen::show(State& state, const Display& display) {
  state["notice"] = learner_.notice;
  if (learner_.place) {
    show_page(state, display);
  } else if (shows_glossary_) {
    state["glossary"] = glossary_json(*learner_.course);
  } else {
    state["map"] = map_json(learner_, is_core_only_);
  }
}

}  // namespace warpwalk::engine
