#include "app/web/packs/packed_files.hpp"

#include <set>

#include "kernels/base/compression.hpp"
#include "kernels/base/error.hpp"
#include "kernels/base/fields.hpp"
#include "messages/files.hpp"
#include "messages/site.hpp"

namespace warpwalk::packs {

template <typename Visit>
void visit_fields(Visit& visit, PackedFile& file) {
  visit(file.path, file.bytes, file.part);
}

namespace {

constexpr std::size_t largest_pack = std::size_t{1} << 30;

std::string as_folder(const std::filesystem::path& path) { return (path / "").string(); }

}  // namespace

std::string encode_pack(const std::vector<PackedFile>& files) {
  FieldWriter writer;
  writer(files);
  // The best level takes a second for every few megabytes.
  return compress(writer.bytes(), writer.bytes().size() < std::size_t{8} << 20 ? 19 : 6);
}

void PackedFiles::add_pack(std::string_view pack) {
  const std::string bytes = decompress(pack, largest_pack).value_or("");
  std::vector<PackedFile> files;
  FieldReader reader(bytes);
  reader(files);
  if (!reader.read_exactly()) throw InputError(msg::site_part_damaged());
  for (PackedFile& file : files) {
    const std::string path = absolute(file.path).string();
    files_[path] = std::move(file);
  }
}

void PackedFiles::put(const Path& path, std::string bytes) {
  files_[absolute(path).string()] = {.bytes = std::move(bytes)};
}

void PackedFiles::remove(const Path& file_or_folder) {
  const std::string folder = as_folder(absolute(file_or_folder));
  std::erase_if(files_, [&](const auto& file) { return (file.first + '/').starts_with(folder); });
}

Files::Kind PackedFiles::kind(const Path& path) const {
  if (path.empty()) return Kind::none;
  if (files_.contains(absolute(path).string())) return Kind::file;
  const std::string folder = as_folder(absolute(path));
  const auto next = files_.lower_bound(folder);
  return next != files_.end() && next->first.starts_with(folder) ? Kind::folder : Kind::none;
}

std::string PackedFiles::bytes(const Path& path, FileLimit limit) const {
  const auto found = files_.find(absolute(path).string());
  if (found == files_.end()) throw InputError(path.string(), 0, msg::not_among_files());
  const PackedFile& file = found->second;
  if (!file.part.empty()) throw PartMissing{file.part};
  if (file.bytes.size() > limit.mebibytes << 20) {
    throw InputError(path.string(), 0,
                     msg::file_too_large(limit.noun, limit.mebibytes, ((file.bytes.size() - 1) >> 20) + 1));
  }
  return file.bytes;
}

std::vector<Files::Path> PackedFiles::list(const Path& folder) const {
  const std::string start = as_folder(absolute(folder));
  std::set<Path> entries;
  for (auto file = files_.lower_bound(start); file != files_.end() && file->first.starts_with(start); ++file)
    entries.insert(folder / *Path(file->first.substr(start.size())).begin());
  return {entries.begin(), entries.end()};
}

}  // namespace warpwalk::packs
