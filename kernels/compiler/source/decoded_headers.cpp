#include "kernels/compiler/source/decoded_headers.hpp"

#include <map>

#include "kernels/base/encoding.hpp"
#include "kernels/compiler/source/includes.hpp"
#include "kernels/compiler/text.hpp"
#include "kernels/system/disk.hpp"

namespace warpwalk::source {
namespace {

namespace fs = std::filesystem;

// A byte-order mark, or lines that end in a lone carriage return.
bool trips_compilers(std::string_view bytes) {
  return has_byte_order_mark(bytes) ||
         (compiler::contains(bytes, "\r") && !compiler::contains(bytes, "\r\n"));
}

struct HeaderCopier {
  std::string redirected(std::string_view text, const fs::path& home) {
    std::string result;
    while (!text.empty()) {
      std::string line(compiler::take_line(text));
      for (const IncludeLine& include : include_lines(line)) {
        const auto path =
            include.name.empty() ? std::nullopt : find_header(include, home, *folders, system::disk());
        if (!path) continue;
        const std::string name = copy_of(*path, include.name);
        line.replace(line.find(include.quoted ? '"' : '<', line.find('#')), include.name.size() + 2,
                     pruning::include_spelling(name));
      }
      result += line + '\n';
    }
    return result;
  }

  std::string copy_of(const fs::path& path, const std::string& included_as) {
    std::error_code reported_by_reading;
    const auto [entry, is_new] = numbers.emplace(fs::canonical(path, reported_by_reading), copies.size());
    const std::size_t number = entry->second;
    if (is_new) {
      is_needed = is_needed || trips_compilers(system::disk().bytes(path, source_limit));
      copies.push_back({path, included_as, (*name_of)(path, number)});
      std::string text = redirected(system::read_header(path), path.parent_path());
      copies[number].text = std::move(text);
    }
    return copies[number].name;
  }

  const std::vector<fs::path>* folders;
  const CopyNamer* name_of;
  std::map<fs::path, std::size_t> numbers;
  std::vector<DecodedHeaders::Copy> copies;
  bool is_needed = false;
};

}  // namespace

std::optional<DecodedHeaders> decode_headers(std::string_view source, const std::vector<fs::path>& folders,
                                             const CopyNamer& name_of) {
  HeaderCopier copier{&folders, &name_of};
  std::string text = copier.redirected(source, {});
  if (!copier.is_needed) return std::nullopt;
  return DecodedHeaders{std::move(text), std::move(copier.copies)};
}

}  // namespace warpwalk::source
