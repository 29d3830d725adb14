#include "lessons/engine/lesson/prose.hpp"

#include "kernels/base/words.hpp"
#include "kernels/compiler/text.hpp"
#include "messages/lessons.hpp"

namespace warpwalk::lesson {
namespace {

// Of the figure that `text` starts with, braces included.
std::size_t figure_length(std::string_view text) {
  bool quoted = false;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '\'') quoted = !quoted;
    if (text[at] == '}' && !quoted) return at + 1;
  }
  throw InputError(msg::figure_not_closed(text));
}

std::vector<ProseSpan> read_marks(std::string_view text, const FigureFiller& fill) {
  std::vector<ProseSpan> spans;
  ProseSpan open;
  const auto close = [&] {
    if (!open.text.empty()) spans.push_back(open);
    open.text.clear();
  };
  const std::string_view whole = text;
  while (!text.empty()) {
    std::size_t taken = 1;
    if (text.front() == '`') {
      close();
      open.code = !open.code;
    } else if (!open.code && text.starts_with("**")) {
      close();
      open.bold = !open.bold;
      taken = 2;
    } else if (fill && (text.starts_with("{{") || text.starts_with("}}"))) {
      open.text += text.front();
      taken = 2;
    } else if (fill && text.front() == '{') {
      close();
      taken = figure_length(text);
      spans.push_back({fill(std::string(text.substr(1, taken - 2))), open.code, open.bold, true});
    } else {
      open.text += text.front();
    }
    text.remove_prefix(taken);
  }
  if (open.code || open.bold) throw InputError(msg::markup_not_closed(open.code ? "`" : "**", whole));
  close();
  return spans;
}

struct TermUse {
  const Term* term = nullptr;
  std::size_t length = 0;
};

// The longest that `lower` starts with, as whole words.
TermUse term_at(std::string_view lower, const Glossary& glossary) {
  TermUse best;
  for (const Term& term : glossary) {
    for (const std::string& form : term.forms) {
      if ((form.front() | ' ') != (lower.front() | ' ') || !lower.starts_with(words::lower_case(form)))
        continue;
      const std::size_t length =
          form.size() + static_cast<std::size_t>(lower.substr(form.size()).starts_with('s'));
      if (length > best.length && (length == lower.size() || !words::is_name_character(lower[length])))
        best = {&term, length};
    }
  }
  return best;
}

void add_with_terms(const ProseSpan& span, const Glossary& glossary, std::set<const Term*>& explained,
                    Paragraph& paragraph) {
  std::size_t done = 0;
  const auto add_up_to = [&](std::size_t end, const std::string& meaning) {
    if (end > done)
      paragraph.spans.push_back(
          {span.text.substr(done, end - done), span.code, span.bold, span.figure, meaning});
    done = end;
  };
  const std::string lower = span.code || span.figure ? "" : words::lower_case(span.text);
  for (std::size_t at = 0; at < lower.size(); ++at) {
    if (at > 0 && words::is_name_character(lower[at - 1])) continue;
    const TermUse use = term_at(std::string_view(lower).substr(at), glossary);
    if (use.term == nullptr) continue;
    if (explained.insert(use.term).second) {
      add_up_to(at, "");
      add_up_to(at + use.length, use.term->meaning);
    }
    at += use.length - 1;
  }
  add_up_to(span.text.size(), "");
}

}  // namespace

Prose set_prose(const std::string& text, const Glossary& glossary, const FigureFiller& fill) {
  Prose prose;
  std::set<const Term*> explained;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = words::trim(compiler::take_line(rest));
    if (line.empty()) continue;
    Paragraph& paragraph = prose.emplace_back();
    paragraph.bullet = line.starts_with("- ");
    if (paragraph.bullet) line.remove_prefix(2);
    for (const ProseSpan& span : read_marks(line, fill)) add_with_terms(span, glossary, explained, paragraph);
  }
  return prose;
}

std::string plain_text(const Prose& prose) {
  std::string text;
  for (const Paragraph& paragraph : prose) {
    if (!text.empty()) text += '\n';
    if (paragraph.bullet) text += "- ";
    for (const ProseSpan& span : paragraph.spans) text += span.text;
  }
  return text;
}

}  // namespace warpwalk::lesson
