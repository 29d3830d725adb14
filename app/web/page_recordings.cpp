#include "app/web/page_recordings.hpp"

#include <fmt/format.h>

#include "app/web/prose_markup.hpp"
#include "app/web/recorded_choices.hpp"
#include "app/web/track.hpp"
#include "lessons/engine/lesson/board.hpp"
#include "messages/sessions.hpp"
#include "visualizer/export/page_parts.hpp"

namespace warpwalk::web {
namespace {

constexpr std::uint32_t most_opening_steps = 100;
constexpr std::uint32_t most_other_steps = 48;

nlohmann::json tracks_of(const lesson::LessonPage& page, const lesson::PageRuns& runs,
                         const lesson::ShownPage& shown, std::uint32_t most_steps, PageStore& store) {
  nlohmann::json tracks = nlohmann::json::array();
  if (has_diagram(page) && page.view == ViewKind::timing && runs.timing && !runs.timing->charts.empty()) {
    tracks.push_back(record_chart(page, *runs.timing, shown.selection, store));
  } else if (runs.run) {
    const Stop opening{shown.step, shown.selection.call};
    const Stop then =
        shown.prediction ? Stop{shown.prediction->then, shown.prediction->selection.call} : opening;
    tracks.push_back(record_track(
        page, {*runs.run, runs.timing.get(), shown.selection, opening, then, most_steps}, store));
  }
  if (runs.beside) {
    const Stop opening{shown.beside_step};
    const diagrams::Selection selection{shown.selection.block, shown.selection.thread};
    tracks.push_back(
        record_track(page, {*runs.beside, nullptr, selection, opening, opening, most_steps}, store));
  }
  return tracks;
}

// The number by which the board and the guesses name each thread and cell.
using BoardItems = std::map<replay::CellRef, std::size_t>;

std::vector<double> numbers_of(const lesson::Guess& guess, BoardItems& items) {
  std::set<double> numbers;
  const auto add = [&](const replay::CellRef& item) {
    numbers.insert(items.try_emplace(item, items.size()).first->second);
  };
  if (guess.number) numbers.insert(*guess.number);
  for (const replay::ThreadId thread : guess.threads) add({0, 0, thread});
  for (const replay::CellRef& cell : guess.cells) add(cell);
  return {numbers.begin(), numbers.end()};
}

std::string board_picture(const replay::Replay& replay, const lesson::AskedPrediction& prediction,
                          diagrams::Size frame, BoardItems& items, PageStore& store) {
  diagrams::Drawing light = draw_board(replay, prediction, {}, frame, store.light);
  std::vector<std::string> targets;
  for (const diagrams::Hit& hit : light.hits) {
    if (lesson::Guess alone; toggle(alone, hit)) {
      targets.push_back(hit_element(
          hit.rect,
          fmt::format(R"(class="hit" role="checkbox" data-item="{}")", numbers_of(alone, items).front()),
          hit.tooltip));
    }
  }
  // The buttons and the source should not be a screen away.
  float bottom = 0;
  for (const diagrams::Shape& shape : light.shapes) {
    if (const auto* box = std::get_if<diagrams::Box>(&shape)) bottom = std::max(bottom, box->rect.bottom());
    if (const auto* text = std::get_if<diagrams::Text>(&shape))
      bottom = std::max(bottom, text->at.y + text->font.size);
  }
  light.size.height = std::min(light.size.height, bottom + 4);
  return store.pool.add(light, draw_board(replay, prediction, {}, frame, store.dark), targets);
}

// All that a browser needs to judge it. question.js gives the type of the JSON. `run` may be null if the
// prediction has no board.
nlohmann::json record_question(const lesson::AskedPrediction& prediction, const diagrams::LoadedRun* run,
                               PageStore& store) {
  constexpr auto kinds = std::to_array<const char*>({"number", "choice", "thread", "cell"});
  const auto reason_for = [&](const lesson::Guess& guess) {
    return store.text(prose_html(judge(prediction, guess).reason));
  };
  nlohmann::json question{{"kind", kinds.at(static_cast<std::size_t>(prediction.kind))},
                          {"ask", store.text(prose_html(prediction.ask))},
                          {"tolerance", prediction.tolerance},
                          {"choices", nlohmann::json::array()}};
  for (const lesson::Prose& choice : prediction.choices)
    question["choices"].push_back(store.text(inline_html(choice, false)));

  BoardItems items;
  if (prediction.board && run != nullptr) {
    for (const diagrams::Size frame : {usual_frame, exports::phone_frame})
      question["board"].push_back(board_picture(run->replay, prediction, frame, items, store));
  }
  const auto foresee = [&](const lesson::Guess& guess) {
    question["foreseen"].push_back({{"guess", numbers_of(guess, items)}, {"reason", reason_for(guess)}});
  };
  foresee(prediction.answer);
  for (const lesson::AskedPrediction::Mistake& mistake : prediction.mistakes) foresee(mistake.guess);

  // A guess of nothing at all gets the bare answer, unless nothing is right or a foreseen mistake.
  lesson::AskedPrediction bare = prediction;
  bare.mistakes.clear();
  bare.answer = {.number = 0, .threads = {replay::ThreadId{}}, .cells = {replay::CellRef{}}};
  question["solution"] = store.text(prose_html(judge(bare, {}).reason));
  return question;
}

std::string data_element(std::string_view id, std::string_view text) {
  return fmt::format("<script id=\"{}\" type=\"text/plain\">{}</script>\n", id, text);
}

// No text in it may end its element.
std::string json_for_script(const nlohmann::json& json) {
  std::string text;
  for (const char c : json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))
    text += c == '<' ? "\\u003c" : std::string(1, c);
  return text;
}

}  // namespace

PageRecordings record_page(const lesson::LessonPage& page, const lesson::Glossary& glossary,
                           session::PageRunner& player, const diagrams::Fonts& fonts,
                           const SiteOptions& options) {
  PageRecordings result;
  PageStore store(fonts);
  nlohmann::json recordings;
  for (const lesson::PageChoices& choices : recorded_choices(page)) {
    const bool is_opening = recordings.empty();
    try {
      const lesson::PageRuns runs = player.play(page, choices);
      const lesson::ShownPage shown = show_page(page, runs, glossary);
      if (!shown.problems.empty()) throw InputError(shown.problems);
      if (is_opening) result.opening_text = prose_html(shown.text);
      nlohmann::json recording{
          {"values", nlohmann::json::array()},
          {"order", choices.schedule ? to_string(*choices.schedule) : ""},
          {"text", store.text(prose_html(shown.text))},
          {"notes", store.text(options.with_notes ? prose_html(shown.notes) : "")},
          {"table", store.text(table_html(shown.table))},
          {"tracks",
           tracks_of(page, runs, shown, is_opening ? most_opening_steps : most_other_steps, store)}};
      for (const spec::Setting& slider : page.sliders)
        recording["values"].push_back(choices.sliders.at(slider.name));
      if (shown.prediction) recording["question"] = record_question(*shown.prediction, runs.run.get(), store);
      recordings.push_back(std::move(recording));
    } catch (const InputError& error) {
      if (is_opening) throw;
      Diagnostic cause = error.diagnostics().front();
      cause.message = msg::scene_left_out(cause.message, page.title, choices_text(choices));
      result.left_out.push_back(std::move(cause));
    }
  }
  result.data = data_element("scenes", json_for_script(recordings)) +
                data_element("texts", store.texts.lines()) + data_element("words", store.pool.words()) +
                data_element("shapes", store.pool.shapes());
  return result;
}

}  // namespace warpwalk::web
