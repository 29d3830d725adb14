#include "app/web/site.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/web/in_parallel.hpp"
#include "app/web/replacing.hpp"
#include "app/web/site_contents.hpp"
#include "kernels/base/words.hpp"
#include "kernels/base/xml.hpp"
#include "kernels/timing/shapes.hpp"
#include "messages/site.hpp"
#include "visualizer/export/page_parts.hpp"

namespace warpwalk::web {
namespace {

// Some hosts take no larger file.
constexpr std::size_t most_megabytes = 25;
constexpr std::size_t most_bytes_in_a_shared_pack = 1 << 20;

using Pack = std::vector<packs::PackedFile>;

void refuse_if_too_large(const std::string& name, const std::string& contents) {
  if (contents.size() <= most_megabytes * 1'000'000) return;
  throw InputError(name, 0, msg::too_large_for_site((contents.size() + 999'999) / 1'000'000, most_megabytes));
}

// Safe in an address, and new whenever the contents are.
std::string hashed_name(const std::string& stem, const std::string& pack) {
  constexpr std::size_t longest_stem = 48;
  std::string name = words::lower_case(stem.substr(0, longest_stem));
  std::ranges::replace_if(name, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, '-');
  return name + '-' + timing::text_hash(pack);
}

// As a script, since a page that was opened as a file cannot fetch.
void add_pack(const std::string& name, const Pack& pack, const std::string& bytes, SiteFiles& files) {
  std::string script =
      fmt::format("warpwalkPart(\"{}\", \"{}\");\n", name,
                  exports::base64({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}));
  const auto size = [](const packs::PackedFile& file) { return file.bytes.size(); };
  refuse_if_too_large(std::ranges::max_element(pack, {}, size)->path, script);
  files["parts/" + name + ".js"] = std::move(script);
}

void add_packs(std::vector<packs::PackedFile> contents, SiteFiles& files) {
  Pack course;
  std::vector<std::pair<std::string, Pack>> others;
  for (packs::PackedFile& file : contents) {
    std::string stem = std::exchange(file.part, "");
    if (stem.empty()) {
      course.push_back(std::move(file));
      continue;
    }
    // The other pages of its lesson need not wait for it.
    if (file.bytes.size() > most_bytes_in_a_shared_pack) stem = fmt::format("large-{}", others.size());
    const auto pack = std::ranges::find(others, stem, [](const auto& other) { return other.first; });
    (pack != others.end() ? *pack : others.emplace_back(stem, Pack())).second.push_back(std::move(file));
  }
  std::vector<std::string> encoded(others.size());
  in_parallel(others.size(), [&](std::size_t k) { encoded[k] = packs::encode_pack(others[k].second); });
  for (std::size_t k = 0; k < others.size(); ++k) {
    const auto& [stem, pack] = others[k];
    const std::string name = hashed_name(stem, encoded[k]);
    add_pack(name, pack, encoded[k], files);
    for (const packs::PackedFile& file : pack) course.push_back({file.path, "", name});
  }
  add_pack("course", course, packs::encode_pack(course), files);
}

void fill_in_page_and_worker(const std::string& title, SiteFiles& files) {
  std::string hashes = title;
  std::vector<std::string> paths;
  for (const auto& [path, contents] : files) {
    refuse_if_too_large(path, contents);
    hashes += path + timing::text_hash(contents);
    if (path != "service-worker.js") paths.push_back(path);
  }
  const std::string version = timing::text_hash(hashes);
  std::string& page = files.at("index.html");
  page =
      replaced_everywhere(replaced_everywhere(page, "{{version}}", version), "{{title}}", xml_escaped(title));
  files.at("service-worker.js")
      .insert(0, fmt::format("const site = {{\"version\": \"{}\", \"files\": {}}};\n", version,
                             nlohmann::json(paths).dump()));
}

// Absolute, or "course". The engine reads one lesson of a course as a lesson's file, which keeps its key and
// its glossary.
std::string whole_input(const std::string& input, const Files& files) {
  if (input == "course") return input;
  const lesson::Course course = lesson::find_course(input, files);
  return files.absolute(course.chosen ? course.lessons.at(*course.chosen).file : Files::Path(input));
}

}  // namespace

Website build_site(const std::string& input, SiteFiles parts, const launch::Platform& platform,
                   const SiteOptions& options) {
  const std::string whole = whole_input(input, platform.files());
  const WatchedFiles files(platform.files());
  const lesson::Course course = lesson::find_course(whole, files);
  Website site{std::move(parts)};
  for (const lesson::Lesson& lesson : course.lessons) site.pages += lesson.pages.size();
  options.on_stage(fmt::format("Playing {}", words::counted(site.pages, "page")));
  CourseNeeds needs = course_needs(course, whole == "course", files, platform, options);
  add_packs(site_contents(whole, course, needs, platform, options), site.files);
  fill_in_page_and_worker(course.title, site.files);
  site.builds = needs.builds.size();
  site.warnings = std::move(needs.warnings);
  return site;
}

}  // namespace warpwalk::web
