#include "kernels/compiler/source/file_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "kernels/base/words.hpp"
#include "kernels/compiler/text.hpp"
#include "kernels/system/disk.hpp"

namespace warpwalk::source {
namespace {

namespace fs = std::filesystem;

fs::path full_path(const fs::path& path) {
  std::error_code no_working_folder;
  return fs::absolute(path.empty() ? "." : path, no_working_folder).lexically_normal();
}

std::string as_prefix(const fs::path& folder) { return (folder / "").string(); }

// LLVM writes a byte that is not printable as three octal digits.
std::string unescape(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\' || at + 1 == text.size()) {
      bytes += text[at];
    } else if (text[at + 1] >= '0' && text[at + 1] <= '3') {
      std::string_view digits = text.substr(at + 1, 3);
      bytes += static_cast<char>(compiler::take_number(digits, 8));
      at += 3;
    } else {
      ++at;
      bytes += text[at] == 't' ? '\t' : text[at];
    }
  }
  return bytes;
}

// .file 2 "path"
std::string rename_directive(std::string_view line, const FileNames& names, compiler::Compiled& compiled) {
  std::string_view rest = words::trim(words::trim(line).substr(std::string_view(".file").size()));
  const auto number = static_cast<std::uint32_t>(compiler::take_number(rest));
  rest = rest.substr(0, rest.rfind('"'));
  const std::string path = unescape(rest.substr(rest.find('"') + 1));
  NamedFile file = names.identify(path);

  std::error_code unreadable;
  if (file.is_users && file.name == compiled.files[0].name && compiled.file_numbers[0] == 0 &&
      file.text != nullptr) {
    compiled.file_numbers[0] = number;
  } else if (file.is_users && (file.text != nullptr || fs::is_regular_file(path, unreadable))) {
    compiled.files.push_back({file.name, file.text != nullptr ? *file.text : system::read_header(path)});
    compiled.file_numbers.push_back(number);
  }
  std::ranges::replace_if(file.name, [](char c) { return c < ' ' || c > '~' || c == '"' || c == '\\'; }, '_');
  return fmt::format("\t.file\t{} \"{}\"", number, file.name);
}

// .global .align 1 .b8 $str$1[4] = {47, 97, 46};
std::string rename_string(std::string_view line, const FileNames& names) {
  std::string text;
  for (std::string_view rest = line.substr(line.find('{')); rest.starts_with('{') || rest.starts_with(',');) {
    rest = words::trim(rest.substr(1));
    const int byte = compiler::take_number(rest);
    if (byte != 0) text += static_cast<char>(byte);
  }
  const std::string name = names.rename_in(text);
  if (name == text) return std::string(line);
  const std::vector<std::uint8_t> bytes(name.begin(), name.end());
  return fmt::format("{}[{}] = {{{}}};", line.substr(0, line.find('[')), bytes.size() + 1,
                     fmt::join(bytes, ", "));
}

}  // namespace

std::vector<fs::path> search_folders(const compiler::CompileRequest& request) {
  std::vector<fs::path> folders{full_path(request.folder)};
  for (const fs::path& folder : request.include_folders) folders.push_back(full_path(folder));
  for (fs::path& folder : folders) {
    if (!folder.has_filename()) folder = folder.parent_path();
  }
  return folders;
}

std::string source_path(const compiler::CompileRequest& request) {
  return (full_path(request.folder) / fs::path(request.source.name).filename()).string();
}

FileNames::FileNames(const compiler::CompileRequest& request, const std::vector<SourceFile>& shims,
                     const fs::path& toolkit_headers)
    : request_(request),
      shims_(shims),
      source_path_(source_path(request)),
      toolkit_prefixes_{as_prefix(toolkit_headers / "cccl"), as_prefix(toolkit_headers)} {
  for (const fs::path& folder : search_folders(request)) user_prefixes_.push_back(as_prefix(folder));
  std::ranges::sort(user_prefixes_, std::ranges::greater(), &std::string::size);
}

NamedFile FileNames::identify(std::string_view path) const {
  if (path == source_path_) return {request_.source.name, true, &request_.source.text};
  // A header that is not on disk goes by its name in the log, and lies in the working folder in the PTX.
  const fs::path full = full_path(path);
  const auto matches = [&](const SourceFile& file) { return full == full_path(file.name); };

  if (const auto found = std::ranges::find_if(request_.headers, matches); found != request_.headers.end()) {
    return {found->name, true, &found->text};
  }
  if (const auto found = std::ranges::find_if(shims_, matches); found != shims_.end()) {
    return {found->name, false, &found->text};
  }
  for (const std::string& prefix : toolkit_prefixes_) {
    if (path.starts_with(prefix)) return {std::string(path.substr(prefix.size())), false};
  }
  for (const std::string& prefix : user_prefixes_) {
    if (path.starts_with(prefix))
      return {fs::path(path.substr(prefix.size())).lexically_normal().string(), true};
  }
  return {std::string(path), true};  // The user included it by its absolute path.
}

bool FileNames::is_provided(const std::string& header) const {
  std::error_code unreadable;
  return std::ranges::count(request_.headers, header, &SourceFile::name) != 0 ||
         std::ranges::count(shims_, header, &SourceFile::name) != 0 ||
         std::ranges::any_of(toolkit_prefixes_, [&](const std::string& prefix) {
           return fs::is_regular_file(prefix + header, unreadable);
         });
}

pruning::HeaderSearch FileNames::header_search() const {
  const auto read = [this](const fs::path& path) -> std::optional<SourceFile> {
    const NamedFile header = identify(path.string());
    if (!header.is_users) return std::nullopt;
    return SourceFile{header.name, system::read_header(path)};
  };
  return {&system::disk(), search_folders(request_),
          [this](const std::string& header) { return is_provided(header); }, read};
}

std::string FileNames::rename_in(std::string literal) const {
  if (const std::size_t at = literal.find(source_path_); at != std::string::npos) {
    return literal.replace(at, source_path_.size(), request_.source.name);
  }
  // Only a header's whole path is renamed, not a message that happens to look like the start of one.
  std::error_code unreadable;
  return literal.starts_with('/') && fs::is_regular_file(literal, unreadable) ? identify(literal).name
                                                                              : literal;
}

compiler::Compiled name_files(std::string_view ptx, const SourceFile& source, const FileNames& names) {
  compiler::Compiled compiled;
  compiled.files = {source};
  compiled.file_numbers = {0};
  compiled.ptx.reserve(ptx.size());
  while (!ptx.empty()) {
    const std::string_view line = compiler::take_line(ptx);
    if (line.starts_with("\t.file")) {
      compiled.ptx += rename_directive(line, names, compiled);
    } else if (line.starts_with(".global .align 1 .b8 $str") &&
               compiler::contains(line, "47,")) {  // 47 is '/'.
      compiled.ptx += rename_string(line, names);
    } else {
      compiled.ptx += line;
    }
    compiled.ptx += '\n';
  }
  return compiled;
}

}  // namespace warpwalk::source
