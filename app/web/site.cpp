#include "app/web/site.hpp"

#include <fmt/format.h>

#include "app/web/course_pages.hpp"
#include "app/web/lesson_pages.hpp"
#include "kernels/system/disk.hpp"
#include "visualizer/export/page_parts.hpp"

namespace warpwalk::embedded {
extern const char* const site_style;
extern const char* const progress_script;
extern const char* const frame_script;
extern const char* const question_script;
extern const char* const versions_script;
extern const char* const lesson_page_script;
}  // namespace warpwalk::embedded

namespace warpwalk::web {
namespace {

void add_shared_files(SiteFiles& files, const diagrams::Fonts& fonts) {
  // Inside a style sheet, since some browsers load no font from another folder under file://.
  files["assets/fonts.css"] = exports::font_faces(fonts);
  files["assets/site.css"] = fmt::format(":root {{ {}}}\n:root.dark {{ {}color-scheme: dark; }}\n{}{}",
                                         exports::colour_variables(diagrams::Theme{}),
                                         exports::colour_variables(diagrams::dark_theme()),
                                         embedded::stepping_style, embedded::site_style);
  files["assets/site.js"] = fmt::format("{}{}{}{}{}{}", embedded::stepping_script, embedded::progress_script,
                                        embedded::frame_script, embedded::question_script,
                                        embedded::versions_script, embedded::lesson_page_script);
}

}  // namespace

Website build_site(const lesson::Course& course, session::Session& session, const SiteOptions& options) {
  const SitePlan plan = plan_site(course);
  const diagrams::Fonts fonts(system::disk());
  session::PageRunner player(session, options.play);
  Website site;
  std::vector<Diagnostic> mistakes;
  for (const PlannedLesson& planned : plan.lessons) {
    const lesson::Lesson& lesson = *planned.lesson;
    options.on_lesson(lesson);
    for (std::size_t number = 0; number < lesson.pages.size(); ++number, ++site.pages) {
      try {
        const PageRecordings recordings =
            record_page(lesson.pages[number], course.glossary, player, fonts, options);
        site.left_out.insert(site.left_out.end(), recordings.left_out.begin(), recordings.left_out.end());
        add_lesson_page(site.files, plan, planned, number, recordings, options);
      } catch (const InputError& error) {
        for (const Diagnostic& mistake : error.diagnostics()) {
          if (std::ranges::count(mistakes, mistake) == 0) mistakes.push_back(mistake);
        }
      }
    }
  }
  if (!mistakes.empty()) throw InputError(mistakes);
  site.files["index.html"] = map_page(plan);
  site.files["glossary.html"] = glossary_page(plan);
  add_shared_files(site.files, fonts);
  return site;
}

}  // namespace warpwalk::web
