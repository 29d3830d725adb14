// `warpwalk site`: the course as a static site.
#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "app/cli/commands.hpp"
#include "app/web/site_folder.hpp"
#include "app/web/site_parts.hpp"
#include "kernels/base/words.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/system/disk.hpp"
#include "lessons/engine/lesson/course.hpp"
#include "messages/commands.hpp"

namespace warpwalk::cli {

int run_site(const SiteFlags& flags, bool runs_host_code) {
  if (flags.folder.empty()) throw InputError(msg::site_needs_folder());
  // These can fail, so they come before anything that takes time.
  std::ignore = lesson::find_course(flags.input, system::disk());
  web::prepare_site_folder(flags.folder);
  web::SiteOptions options{runs_host_code, !flags.without_solutions, flags.with_notes};
  if (isatty(STDERR_FILENO) != 0)
    options.on_stage = [](const std::string& stage) { std::cerr << stage << '\n'; };
  const web::Website site =
      web::build_site(flags.input, web::find_parts(), native::native_platform(), options);
  for (const Diagnostic& warning : site.warnings) std::cerr << to_string(warning) << '\n';
  web::write_site(flags.folder, site.files);

  std::size_t bytes = 0;
  for (const auto& [path, contents] : site.files) bytes += contents.size();
  std::cerr << fmt::format("Wrote {} and {} in {:.1f} MB. Open {} in a browser.\n",
                           words::counted(site.pages, "page"), words::counted(site.builds, "compiled kernel"),
                           static_cast<double>(bytes) / 1e6,
                           (std::filesystem::path(flags.folder) / "index.html").string());
  return exit_clean;
}

}  // namespace warpwalk::cli
