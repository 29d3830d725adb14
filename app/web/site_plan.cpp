#include "app/web/site_plan.hpp"

#include <fmt/format.h>

#include "kernels/base/words.hpp"
#include "kernels/base/xml.hpp"

namespace warpwalk::web {
namespace {

// The script comes first, so that the theme is set before anything is painted.
constexpr std::string_view document_markup = R"html(<!DOCTYPE html>
<html lang="en" data-course="{course}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:image/svg+xml,{icon}">
<script src="{root}assets/site.js"></script>
<link rel="stylesheet" href="{root}assets/site.css">
<link rel="stylesheet" href="{root}assets/fonts.css">
</head>
<body>
<header class="bar">
<a class="home" href="{root}index.html"><img src="data:image/svg+xml,{icon}" alt="">Course</a>
{bar}
<span class="tools"><a href="{root}glossary.html">Glossary</a><button id="theme">Dark</button></span>
</header>
<noscript>The diagrams and the predictions need JavaScript.</noscript>
{body}
</body>
</html>
)html";

// Two values that meet in one.
constexpr std::string_view site_icon =
    "%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'%3E"
    "%3Cpath d='M6 6l6 12 6-12' fill='none' stroke='%238691a4' stroke-width='2'/%3E"
    "%3Ccircle cx='6' cy='6' r='5' fill='%23e69f00'/%3E%3Ccircle cx='18' cy='6' r='5' fill='%2319a878'/%3E"
    "%3Ccircle cx='12' cy='18' r='5' fill='%230577c4'/%3E%3C/svg%3E";

}  // namespace

std::string PlannedLesson::page_path(std::size_t page) const {
  return fmt::format("lessons/{}/{}.html", name, page + 1);
}

std::string PlannedLesson::heading() const {
  return xml_escaped(lesson->number.empty() ? lesson->title : lesson->number + ". " + lesson->title);
}

std::string safe_name(std::string_view name) {
  std::string safe = words::lower_case(name);
  std::ranges::replace_if(safe, [](char c) { return !words::is_name_character(c) && c != '-'; }, '_');
  return safe;
}

SitePlan plan_site(const lesson::Course& course) {
  SitePlan plan{course.chosen ? course.lessons.at(*course.chosen).title : course.title, {}, &course.glossary};
  std::set<std::string> names{""};
  for (std::size_t k = 0; k < course.lessons.size(); ++k) {
    if (course.chosen.value_or(k) != k) continue;
    PlannedLesson planned{&course.lessons[k], "", safe_name(course.lessons[k].name)};
    while (!names.insert(planned.name).second) planned.name += '_';
    for (const lesson::CoursePart& part : course.parts) {
      if (!course.chosen && part.first <= k && k < part.end) planned.part = part.title;
    }
    plan.lessons.push_back(std::move(planned));
  }
  return plan;
}

std::string document_html(const SitePlan& plan, const Document& document) {
  return fmt::format(document_markup, fmt::arg("course", xml_escaped(plan.title)),
                     fmt::arg("title", document.title), fmt::arg("root", document.root),
                     fmt::arg("icon", site_icon), fmt::arg("bar", document.bar),
                     fmt::arg("body", document.body));
}

}  // namespace warpwalk::web
