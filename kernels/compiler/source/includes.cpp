#include "kernels/compiler/source/includes.hpp"

#include <map>

#include "kernels/base/words.hpp"
#include "kernels/compiler/source/file_names.hpp"
#include "kernels/compiler/text.hpp"
#include "kernels/system/disk.hpp"

namespace warpwalk::source {
namespace {

namespace fs = std::filesystem;

struct HeaderScan {
  std::vector<fs::path> folders;
  std::map<fs::path, std::size_t> seen;
  UserHeaders headers;

  // `home` is the folder of the file that holds `text`; empty if that is the first of the search folders.
  void scan(std::string_view text, const fs::path& home) {
    if (compiler::contains(text, "__has_include")) headers.complete = false;
    for (const IncludeLine& include : include_lines(text)) {
      if (include.name.empty()) {
        headers.complete = false;
      } else if (const auto path = find_header(include, home, folders, system::disk())) {
        add(*path, include.name);
      }
    }
  }

  void add(const fs::path& path, const std::string& name) {
    std::error_code unreadable;
    const auto [entry, is_new] = seen.emplace(fs::canonical(path, unreadable), headers.files.size());
    // A repeat says which file it is, since one name can mean two files.
    const std::string text = is_new ? system::read_header(path) : std::to_string(entry->second);
    headers.files.push_back({name, text});
    if (is_new) scan(text, path.parent_path());
  }
};

}  // namespace

std::vector<IncludeLine> include_lines(std::string_view text) {
  constexpr std::string_view keyword = "include";
  std::vector<IncludeLine> includes;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = compiler::take_line(text);
    const std::size_t hash = line.find('#');
    if (hash == std::string_view::npos) continue;
    std::string_view rest = words::trim(line.substr(hash + 1));
    if (!rest.starts_with(keyword)) continue;
    rest = words::trim(rest.substr(keyword.size()));
    const bool quoted = rest.starts_with('"');
    const std::size_t end = rest.find(quoted ? '"' : '>', 1);
    const bool named = (quoted || rest.starts_with('<')) && end != std::string_view::npos;
    includes.push_back({named ? std::string(rest.substr(1, end - 1)) : "", quoted, number});
  }
  return includes;
}

UserHeaders find_user_headers(const compiler::CompileRequest& request) {
  HeaderScan search{search_folders(request)};
  search.scan(request.source.text, {});
  for (const SourceFile& header : request.headers) search.scan(header.text, {});
  for (const std::string& option : request.extra_options) {
    if (option.starts_with("-I") || compiler::contains(option, "include")) search.headers.complete = false;
  }
  return search.headers;
}

}  // namespace warpwalk::source
