#include "app/web/prose_markup.hpp"

#include <fmt/format.h>

#include "kernels/base/xml.hpp"

namespace warpwalk::web {
namespace {

std::string spans_html(const lesson::Paragraph& paragraph, bool with_terms) {
  std::string all;
  for (const lesson::ProseSpan& span : paragraph.spans) {
    std::string html = xml_escaped(span.text);
    if (span.figure) html = fmt::format(R"(<span class="figure">{}</span>)", html);
    if (span.bold) html = fmt::format("<b>{}</b>", html);
    if (span.code) html = fmt::format("<code>{}</code>", html);
    if (with_terms && !span.meaning.empty()) {
      html = fmt::format(R"(<span class="term" tabindex="0" data-meaning="{}">{}</span>)",
                         xml_escaped(words_html(span.meaning)), html);
    }
    all += html;
  }
  return all;
}

}  // namespace

std::string prose_html(const lesson::Prose& prose) {
  std::string html;
  bool in_list = false;
  for (const lesson::Paragraph& paragraph : prose) {
    if (paragraph.bullet != in_list) html += in_list ? "</ul>" : "<ul>";
    in_list = paragraph.bullet;
    html += fmt::format("<{0}>{1}</{0}>", in_list ? "li" : "p", spans_html(paragraph, true));
  }
  return in_list ? html + "</ul>" : html;
}

std::string inline_html(const lesson::Prose& prose, bool with_terms) {
  std::string html;
  for (const lesson::Paragraph& paragraph : prose)
    html += (html.empty() ? "" : "<br>") + spans_html(paragraph, with_terms);
  return html;
}

std::string table_html(const std::vector<std::vector<lesson::Prose>>& rows) {
  if (rows.empty()) return "";
  std::string html = R"(<div class="table card" tabindex="0"><table>)";
  for (const std::vector<lesson::Prose>& row : rows) {
    html += "<tr>";
    for (const lesson::Prose& cell : row)
      html += fmt::format("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", inline_html(cell));
    html += "</tr>";
  }
  return html + "</table></div>";
}

std::string words_html(const std::string& text, const lesson::Glossary& glossary) {
  try {
    return prose_html(lesson::set_prose(text, glossary));
  } catch (const InputError&) {
    return fmt::format("<p>{}</p>", xml_escaped(text));
  }
}

}  // namespace warpwalk::web
