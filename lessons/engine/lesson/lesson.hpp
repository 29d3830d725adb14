// A lesson, as its file gives it. docs/lessons.md describes the format.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "kernels/launch/spec/recipe.hpp"
#include "lessons/engine/exercise/exercise.hpp"
#include "visualizer/diagrams/views.hpp"

namespace warpwalk::lesson {

constexpr int lesson_file_version = 1;
constexpr std::size_t most_words_on_a_page = 80;

// One run that a page shows.
struct PageInput {
  enum class Kind : std::uint8_t { kernel, suite, program, trace };

  Kind kind = Kind::kernel;
  spec::InputValue input;              // Its text serves as Request::input.
  std::optional<spec::Recipe> recipe;  // Of a kernel, or of a suite's first.
  spec::NamedValues values;            // Of every parameter.
  std::optional<devices::Schedule> schedule;
  std::vector<std::string> arguments;
  spec::InputValue recorded;  // Its text is a path, or empty.
  spec::InputValue at;
  std::set<findings::FindingKind> faults;  // The errors and warnings that it is meant to have.
};

enum class PagePanel : std::uint8_t { source, caption, variables, findings, output };

enum class AnswerKind : std::uint8_t { number, choice, threads, cells };

constexpr bool is_clicked(AnswerKind kind) {
  return kind == AnswerKind::threads || kind == AnswerKind::cells;
}

struct Prediction {
  struct Mistake {
    spec::InputValue answer;
    spec::InputValue why;
  };

  AnswerKind kind = AnswerKind::number;
  spec::InputValue ask;
  spec::InputValue answer;
  spec::InputValue why;
  spec::InputValue then;  // Empty for the next step.
  std::vector<spec::InputValue> choices;
  std::vector<Mistake> mistakes;
  std::vector<spec::InputValue> show;
  bool shows_nothing = false;  // But what is to be clicked.
  double tolerance = 0;
};

struct ListedFile {
  std::string name;
  std::string text;
};

// One way to write a program.
struct CodeVersion {
  std::string name;
  ListedFile listing;
  std::map<std::uint32_t, std::string> links;  // By line, from 1. Lines of one name match.
};

struct LessonPage {
  std::string id;  // Unique in its lesson.
  std::string title;
  int line = 0;
  spec::InputValue text;
  spec::InputValue notes;

  std::optional<PageInput> run;
  std::optional<PageInput> beside;
  std::vector<spec::Setting> sliders;  // Their defaults are the page's values.
  bool shuffles = false;
  ViewKind view = ViewKind::threads;
  spec::InputValue chart;  // Of a suite.
  diagrams::SpeedPart speed_part = diagrams::SpeedPart::overview;
  std::set<PagePanel> panels;
  spec::InputValue block;  // Either's text may be empty.
  spec::InputValue thread;
  std::optional<Prediction> prediction;

  std::optional<ListedFile> listing;
  std::vector<std::vector<spec::InputValue>> table;
  std::vector<CodeVersion> versions;
  std::uint32_t marked_line = 0;  // Of the listing.
  std::string marked_link;        // Of the versions.
  std::optional<exercise::Exercise> exercise;
};

struct Term {
  std::string term;
  std::vector<std::string> forms;  // All its spellings, the term's own too.
  std::string meaning;
  std::string lesson;  // The name of the one that explains it.
};

using Glossary = std::vector<Term>;

struct Lesson {
  std::filesystem::path file;
  std::string name;  // Its file's, less the ending.
  std::string number;
  std::string title;
  std::string summary;
  spec::InputValue notes;
  bool is_core = false;
  bool is_shipped = false;
  std::string progress_key;  // A shipped one's name, or a lecturer's absolute path.
  Glossary terms;
  std::vector<LessonPage> pages;  // Never empty.
};

// Throws InputError with the file and line. Figures and moments are only parsed; show_page works them out.
Lesson read_lesson(const std::filesystem::path& file, const Files& files);

}  // namespace warpwalk::lesson
