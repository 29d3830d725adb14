#include "app/web/site_contents.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/web/in_parallel.hpp"
#include "app/web/json_editing.hpp"
#include "app/web/packs/precompiled.hpp"
#include "app/web/replacing.hpp"
#include "kernels/base/words.hpp"
#include "kernels/compiler/ptx/module.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/timing/estimate/card.hpp"
#include "kernels/timing/results/estimate_file.hpp"
#include "kernels/trace/trace_file.hpp"
#include "messages/site.hpp"
#include "visualizer/diagrams/fonts.hpp"

namespace warpwalk::web {
namespace {

using Path = Files::Path;

// Notes which fonts are read, and where from.
class FontFinder final : public Files {
 public:
  explicit FontFinder(const Files& files) : files_(files) { std::ignore = diagrams::Fonts(*this); }

  [[nodiscard]] Kind kind(const Path& path) const override { return files_.kind(path); }
  [[nodiscard]] std::string bytes(const Path& path, FileLimit limit) const override {
    return files_.bytes(path, limit);
  }
  [[nodiscard]] std::vector<Path> list(const Path& folder) const override { return files_.list(folder); }
  [[nodiscard]] Path font(std::string_view name) const override {
    return found.emplace_back(files_.font(name));
  }

  mutable std::vector<Path> found;

 private:
  const Files& files_;
};

// A trace names its sources as they were typed, and __FILE__ puts those names into output and literals.
std::string encode_without_folders(Trace trace) {
  std::set<std::string, std::greater<>> folders;  // A folder comes before those that hold it.
  for (const SourceFile& file : trace.files) {
    const Path folder = Path(file.name).parent_path();
    if (folder.is_absolute() && folder.has_relative_path()) folders.insert(folder / "");
  }
  for (const std::string& folder : folders) {
    const auto strip = [&](std::string& text) { text = replaced_everywhere(text, folder, ""); };
    for (SourceFile& file : trace.files) strip(file.name);
    std::ranges::for_each(trace.notices, strip);
    for (Launch& launch : trace.launches) {
      for (Printed& printed : launch.printed) strip(printed.text);
      for (Fault& fault : launch.faults) strip(fault.text);
    }
    const std::vector<std::uint8_t> spelled(folder.begin(), folder.end());
    for (Array& array : trace.arrays) {
      auto& bytes = array.initial.bytes;
      for (auto found = std::ranges::search(bytes, spelled); !found.empty();
           found = std::ranges::search(bytes, spelled))
        std::ranges::fill(found, '/');
    }
    if (!trace.estimate.empty()) {
      results::Estimate estimate = results::decode_estimate(trace.estimate, trace.files.front().name);
      for (results::RunEstimate& run : estimate.runs) {
        for (SourceFile& file : run.files) strip(file.name);
      }
      trace.estimate = encode_estimate(estimate);
    }
    if (!trace.host) continue;
    strip(trace.host->output);
    for (HostCall& call : trace.host->calls) {
      strip(call.detail);
      strip(call.text);
    }
  }
  return encode_trace(trace);
}

// With the folders whose names matter.
std::set<Path> used_paths(const lesson::Course& course, const CourseNeeds& needs, const Files& disk) {
  std::set<Path> used = needs.files;
  for (const lesson::Lesson& lesson : course.lessons) {
    for (const lesson::LessonPage& page : lesson.pages) {
      if (page.exercise && page.exercise->file.stem() != page.exercise->name)
        used.insert(disk.absolute(page.exercise->file).parent_path());
    }
  }
  for (const NeededBuild& build : needs.builds) {
    for (const Path& given : build.request.include_folders) {
      const Path folder = disk.absolute(given / "");
      if (std::ranges::any_of(needs.files, [&](const Path& file) { return lies_in(file, folder); }))
        used.insert(folder);
    }
  }
  return used;
}

class ContentsMaker {
 public:
  ContentsMaker(const std::string& input, const lesson::Course& course, CourseNeeds& needs,
                const launch::Platform& platform, const SiteOptions& options)
      : needs_(needs),
        platform_(platform),
        disk_(platform.files()),
        options_(options),
        places_(input == "course" ? course.lessons.front().file : Path(input),
                used_paths(course, needs, disk_), disk_) {
    put(packs::input_file, input == "course" ? input : places_.of(input).string());
    const FontFinder fonts(disk_);
    for (const Path& font : fonts.found)
      put(site_.font(font.filename().string()), disk_.bytes(font, npy_limit));
    for (const Path& file : needs.files) add_file(file);
    for (const lesson::Lesson& lesson : course.lessons) add_lesson(lesson);
    add_builds();
  }

  std::vector<packs::PackedFile> take() {
    std::vector<packs::PackedFile> files;
    files.reserve(files_.size());
    for (auto& [path, file] : files_) files.push_back(std::move(file));
    return files;
  }

 private:
  void put(const Path& place, std::string bytes, std::string pack = "") {
    if (pack.empty()) site_.put(place, bytes);
    files_[site_.absolute(place)] = {site_.absolute(place), std::move(bytes), std::move(pack)};
  }

  // A lesson that is not the site's own is there for its glossary. None if the file can stay as it is.
  [[nodiscard]] std::optional<std::string> rewritten_json(const Path& file) const {
    spec::JsonNode root;
    try {
      root = spec::read_json(file, disk_);
    } catch (const InputError&) {
      return std::nullopt;  // A listing may hold anything.
    }
    if (root.kind != spec::JsonNode::Kind::object) return std::nullopt;
    if (root.find("pages") != nullptr && places_.is_product(file)) {
      std::erase_if(root.items, [](const spec::JsonNode& member) { return member.key != "terms"; });
    } else if (!relocate_paths(root, places_) && root.find("parts") == nullptr) {
      return std::nullopt;
    }
    return compact_json(root);
  }

  void add_file(const Path& file) {
    std::string bytes = disk_.bytes(file, trace_limit);
    if (launch::is_trace_file(file) && !places_.is_product(file))
      bytes = encode_without_folders(decode_trace(bytes, file));
    if (words::lower_case(file.extension().string()) == ".json") bytes = rewritten_json(file).value_or(bytes);
    const auto pack = needs_.packs.find(file);
    put(places_.of(file), std::move(bytes), pack == needs_.packs.end() ? "" : pack->second);
  }

  void add_lesson(const lesson::Lesson& lesson) {
    spec::JsonNode root = spec::read_json(lesson.file, disk_);
    relocate_paths(root, places_);
    if (!options_.with_notes) erase_member(root, "notes");
    for (std::size_t k = 0; k < lesson.pages.size(); ++k) {
      const lesson::LessonPage& page = lesson.pages[k];
      spec::JsonNode& node = member_of(root, "pages")->items.at(k);
      if (!options_.with_notes) erase_member(node, "notes");
      if (page.run) add_recording(lesson, *page.run, node);
      if (page.beside) add_recording(lesson, *page.beside, *member_of(node, "beside"));
      if (!page.exercise) continue;
      set_member(node, "exercise", places_.of(page.exercise->file));
      add_exercise(*page.exercise);
    }
    put(places_.of(lesson.file), compact_json(root));
  }

  void add_recording(const lesson::Lesson& lesson, const lesson::PageInput& showing, spec::JsonNode& node) {
    erase_member(node, "arguments");  // No program runs in a site, and they may be paths.
    const auto recording = needs_.recordings.find(&showing);
    if (recording == needs_.recordings.end()) return;
    const std::string place = fmt::format("/site/recorded/{}.wwt", ++recording_count_);
    put(place, encode_without_folders(*recording->second), pack_of(lesson));
    erase_member(node, "schedule");
    // A page with a recording can have no sliders, but one whose input is a trace can, for the run beside it.
    const bool has_sliders = node.find("sliders") != nullptr;
    set_member(node, has_sliders ? "input" : "recorded", place);
    if (has_sliders && node.find("view") == nullptr) set_member(node, "view", "timeline");
    erase_member(node, "shuffle");
  }

  void add_exercise(const exercise::Exercise& exercise) {
    spec::JsonNode root = spec::read_json(exercise.file, disk_);
    relocate_paths(root, places_);
    const Path place = places_.of(exercise.file);
    const Path results = "/site/expected" / place.relative_path();
    if (!options_.with_solutions) erase_member(root, "solution");
    if (!exercise.library) set_member(root, "expected", results);
    // The launch file may name the solution as its source, and a page may use that file too.
    if (exercise.recipe && !disk_.is_same(exercise.recipe->source, exercise.starter)) {
      spec::JsonNode launch = spec::read_json(exercise.launch_file, disk_);
      relocate_paths(launch, places_);
      set_member(launch, "source", places_.of(exercise.starter));
      const Path copy = places_.of(exercise.launch_file).replace_extension(exercise.name + ".launch");
      put(copy, compact_json(launch));
      set_member(root, "launch", copy);
    }
    put(place, compact_json(root));
    if (!exercise.recipe) return;
    // The file quotes the launch, whose paths may have changed.
    std::string json = grading::expected_json(exercise::read_exercise(place, site_),
                                              needs_.expected.at(disk_.absolute(exercise.file)));
    if (json.size() > json_limit.mebibytes << 20)
      throw InputError(exercise.file.string(), 0, msg::results_too_large_for_site(json_limit.mebibytes));
    put(results, std::move(json), pack_of(exercise));
  }

  // Gives the request the name that the engine will have for its source, and returns its build's place.
  Path rename_source(compiler::CompileRequest& request) const {
    if (Path(request.source.name).has_parent_path()) request.source.name = places_.of(request.source.name);
    compiler::CompileRequest in_site = request;
    in_site.folder = places_.of(request.folder / "source").parent_path();
    for (Path& folder : in_site.include_folders) folder = places_.of(folder / "");
    return packs::precompiled_path(in_site, site_);
  }

  // For the default card. Without it, the page would load its own compiler.
  [[nodiscard]] packs::PackedFile optimised_build(const NeededBuild& needed) const {
    compiler::CompileRequest request = needed.request;
    request.build = compiler::Build::optimised;
    request.architecture = architecture_;
    const Path place = rename_source(request);
    packs::Precompiled build{platform_.compile(request)};
    std::map<std::string, compiler::KernelCode> kernels;
    for (const auto& [symbol, function] : ptx::parse(build.compiled.ptx).functions) {
      if (needed.is_estimated && function.is_kernel && function.defined) kernels.try_emplace(symbol);
    }
    platform_.assemble(build.compiled, architecture_, kernels);
    for (const auto& [symbol, kernel] : kernels) {
      if (!kernel.assembled) continue;
      packs::AssembledKernel& assembled =
          build.assembled.emplace_back(symbol, architecture_, kernel.resources);
      for (const compiler::CodeLine& line : kernel.sass) {
        assembled.sass.push_back(line.text);
        assembled.places.push_back(line.place);
      }
    }
    return {place, packs::encode(build), estimates_pack_of(request)};
  }

  void add_builds() {
    options_.on_stage(fmt::format("Compiling {}", words::counted(needs_.builds.size(), "kernel")));
    std::vector<packs::PackedFile> built(needs_.builds.size());
    std::vector<packs::PackedFile> optimised(built.size());
    std::vector<std::vector<Diagnostic>> failures(built.size());
    in_parallel(built.size(), [&](std::size_t k) {
      compiler::CompileRequest request = needs_.builds[k].request;
      const std::string name = request.source.name;
      const Path place = rename_source(request);
      if (place != packs::precompiled_path(request, disk_))
        throw InputError(name, 0, msg::header_out_of_reach());
      try {
        const auto code = run::load_code(request, platform_.compile(request),
                                         [&](const auto& kept) { return platform_.facts(kept); });
        built[k] = {place,
                    packs::encode({code->compiled, code->facts ? code->facts() : compiler::SourceFacts()}),
                    needs_.builds[k].pack};
        // A starter is only ever graded, and that counts the code as written.
        if (!needs_.builds[k].may_fail) optimised[k] = optimised_build(needs_.builds[k]);
      } catch (const InputError& error) {
        Diagnostic cause = error.diagnostics().front();
        if (cause.file == request.source.name) cause.file = name;
        cause.message = msg::build_left_out(cause.message, request.defines, request.kernels);
        if (!needs_.builds[k].may_fail) failures[k] = {cause};
      }
    });
    for (std::size_t k = 0; k < built.size(); ++k) {
      std::ranges::move(failures[k], std::back_inserter(needs_.warnings));
      for (packs::PackedFile* file : {&built[k], &optimised[k]}) {
        if (!file->path.empty()) put(file->path, std::move(file->bytes), file->part);
      }
    }
  }

  CourseNeeds& needs_;
  const launch::Platform& platform_;
  const Files& disk_;
  const SiteOptions& options_;
  int architecture_ = estimate::load_card(std::string(estimate::default_card), disk_).sm.architecture;
  SitePlaces places_;
  packs::PackedFiles site_;  // As the engine sees it once the course's pack is loaded.
  std::map<Path, packs::PackedFile> files_;
  std::size_t recording_count_ = 0;
};

}  // namespace

std::vector<packs::PackedFile> site_contents(const std::string& input, const lesson::Course& course,
                                             CourseNeeds& needs, const launch::Platform& platform,
                                             const SiteOptions& options) {
  return ContentsMaker(input, course, needs, platform, options).take();
}

}  // namespace warpwalk::web
