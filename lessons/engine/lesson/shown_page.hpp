// A page with its runs: the steps that it names, its words with their figures, and its prediction's answer.
#pragma once

#include "lessons/engine/lesson/page_runs.hpp"
#include "lessons/engine/lesson/prose.hpp"

namespace warpwalk::lesson {

// What the learner gave. Only the members of the prediction's kind are used.
struct Guess {
  std::optional<double> number;  // For a choice, its place from 1.
  std::set<replay::ThreadId> threads;
  std::set<replay::CellRef> cells;  // As the board's hits give them.

  bool operator==(const Guess&) const = default;
};

// What stands on the board while a prediction is open.
struct BoardPlan {
  std::uint32_t step = 0;
  std::uint64_t block = 0;            // Whose shared memory is shown.
  std::vector<std::uint64_t> blocks;  // Whose threads are.
  std::vector<unsigned> regions;
  std::vector<std::string> variables;
  std::map<unsigned, std::uint64_t> widths;  // Of the arrays that have rows.
};

struct AskedPrediction {
  struct Mistake {
    Guess guess;
    Prose why;
  };

  AnswerKind kind = AnswerKind::number;
  Prose ask;
  std::vector<Prose> choices;
  Guess answer;
  std::string answer_text;  // "3", "threads 0 and 1", "x[4] and x[5]", or the choice's words.
  Prose why;
  std::vector<Mistake> mistakes;
  double tolerance = 0;
  std::optional<BoardPlan> board;  // None if there is nothing to show.
  std::uint32_t then = 0;          // The step to play on to. Never before the page's own.
  diagrams::Selection selection;   // At that step.
};

struct ShownPage {
  Prose text;
  Prose notes;
  std::vector<std::vector<Prose>> table;
  std::uint32_t step = 0;
  diagrams::Selection selection;       // With the chart and a program's call.
  std::optional<std::size_t> finding;  // If the moment names one: into the run's findings.
  std::uint32_t beside_step = 0;
  std::optional<AskedPrediction> prediction;  // None too while its runs are missing, or if it has a problem.
  // The lesson's mistakes. A figure that has one reads "?", and a moment falls back to the start.
  std::vector<Diagnostic> problems;
};

// A figure whose run or timing is not there yet reads "…", and is no problem. Throws nothing.
ShownPage show_page(const LessonPage& page, const PageRuns& runs, const Glossary& glossary);

struct Judgement {
  bool right = false;
  Prose reason;  // For a wrong guess, what is wrong with it and what the answer is; then why.
};

Judgement judge(const AskedPrediction& prediction, const Guess& guess);

// What is wrong with a guess, without the answer. May be empty.
std::string what_is_off(const AskedPrediction& prediction, const Guess& guess);

// A typed number: "1,024", "0.5", "1e6". None if that is not all of the text.
std::optional<double> read_guess(std::string_view text);

}  // namespace warpwalk::lesson
