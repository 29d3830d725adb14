// `warpwalk site`: the course as static pages.
#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "app/cli/commands.hpp"
#include "app/services/services.hpp"
#include "app/web/site_folder.hpp"
#include "kernels/base/words.hpp"
#include "kernels/system/disk.hpp"
#include "messages/commands.hpp"

namespace warpwalk::cli {

int run_site(const SiteFlags& flags, bool runs_host_code) {
  if (flags.folder.empty()) throw InputError(msg::site_needs_folder());
  const lesson::Course course = lesson::find_course(flags.input, system::disk());
  web::prepare_site_folder(flags.folder);  // Before the lessons are played in vain.
  web::SiteOptions options{{.runs_host_code = runs_host_code}, !flags.without_solutions, flags.with_notes};
  if (isatty(STDERR_FILENO) != 0)
    options.on_lesson = [](const lesson::Lesson& lesson) {
      std::cerr << "Recording " << lesson.title << '\n';
    };
  session::Session session(services::native_services());
  const web::Website site = build_site(course, session, options);
  for (const Diagnostic& cause : site.left_out) std::cerr << to_string(cause) << '\n';
  web::write_site(flags.folder, site.files);

  std::size_t bytes = 0;
  for (const auto& [path, contents] : site.files) bytes += contents.size();
  std::cerr << fmt::format("Wrote {} in {:.1f} MB. Open {} in a browser.\n",
                           words::counted(site.pages, "page"), static_cast<double>(bytes) / 1e6,
                           (std::filesystem::path(flags.folder) / "index.html").string());
  return exit_clean;
}

}  // namespace warpwalk::cli
