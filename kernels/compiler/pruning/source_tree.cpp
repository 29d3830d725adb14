#include "kernels/compiler/pruning/source_tree.hpp"

#include <algorithm>
#include <ranges>

#include "kernels/compiler/source_scan.hpp"

namespace warpwalk::pruning {
namespace {

bool holds(TokenSpan outer, TokenSpan inner) {
  return outer.front().text.data() < inner.front().text.data() &&
         inner.front().text.data() < outer.back().text.data();
}

// Comments stay, and so do the directives among the tokens.
void blank(std::string& copy, const std::string& text, TokenSpan tokens) {
  for (const Token& token : tokens) {
    const auto start = copy.begin() + (token.text.data() - text.data());
    std::replace_if(start, start + std::ssize(token.text), [](char c) { return c != '\n'; }, ' ');
  }
}

// A #define inside a function outlives it. A #pragma or an #include belongs to it.
void blank_declaration(std::string& copy, const SourceTree::File& file, TokenSpan tokens) {
  blank(copy, file.text, tokens);
  for (const TokenSpan directive : file.tokens.directives) {
    if (holds(tokens, directive) && (directive[1] == "pragma" || directive[1] == "include"))
      blank(copy, file.text, directive);
  }
}

}  // namespace

SourceTree::SourceTree(const compiler::CompileRequest& request, const HeaderSearch& search) {
  for (const std::string& define : request.defines) defines_.text += define_line(define);
  defines_.tokens = compiler::tokenise(defines_.text);
  for (const TokenSpan directive : defines_.tokens.directives) macros.read(directive);
  const Files::Path path = search.folders[0] / Files::Path(request.source.name).filename();
  read_directives(add_file(request.source.name, path.string(), request.source.text), search);
  std::vector<const File*> done;
  read_parts(source(), done);
}

SourceTree::File& SourceTree::add_file(std::string name, std::string path, std::string text) {
  compiler::check_nesting({name, text});
  File& file = files_.emplace_back(std::move(name), std::move(path), std::move(text));
  file.tokens = compiler::tokenise(file.text);
  return file;
}

void SourceTree::read_directives(const File& file, const HeaderSearch& search) {
  for (const TokenSpan directive : file.tokens.directives) {
    macros.read(directive);
    if (directive[1] != "include" || directive.size() < 3) continue;
    const std::string_view written = compiler::text_of(directive.subspan(2));
    const IncludeLine line{std::string(written.substr(1, written.find_first_of("\">", 1) - 1)),
                           written[0] == '"'};
    if (!line.quoted && written[0] != '<') continue;

    Include include{&file, directive, line.name};
    const auto path = find_header(line, Files::Path(file.path).parent_path(), search.folders, *search.files);
    const auto known = std::ranges::find_if(
        files_, [&](const File& other) { return path && search.files->is_same(other.path, *path); });
    if (!path) {
      include.is_missing = !search.is_provided(line.name);
    } else if (known != files_.end()) {
      include.target = &*known;
    } else if (std::optional<SourceFile> header = search.read(*path)) {
      include.target = &add_file(header->name, path->string(), std::move(header->text));
      read_directives(*include.target, search);
    }
    includes.push_back(std::move(include));
  }
}

void SourceTree::read_parts(const File& file, std::vector<const File*>& done) {
  done.push_back(&file);
  const std::vector<Declaration> declarations = declarations_in(file.tokens.code, macros);
  auto next = declarations.begin();
  for (Include& include : includes) {
    if (include.file != &file) continue;
    for (; next != declarations.end() && next->tokens.back().line < include.directive[0].line; ++next)
      parts.push_back({*next, &file});
    // Inside a declaration, as with a table of numbers, it stands or falls with the whole.
    if (next != declarations.end() && holds(next->tokens, include.directive)) continue;
    include.is_kept = !include.is_missing;
    if (include.target != nullptr && std::ranges::count(done, include.target) == 0)
      read_parts(*include.target, done);
  }
  for (; next != declarations.end(); ++next) parts.push_back({*next, &file});
}

std::string SourceTree::kept_text(const File& file) const {
  std::string text = file.text;
  for (const Part& part : parts) {
    if (part.file != &file) continue;
    if (!part.is_kept) blank_declaration(text, file, part.tokens);
    for (const Declaration& member : part.host_members) blank_declaration(text, file, member.tokens);
  }
  for (const Include& include : includes) {
    if (include.file == &file && !include.is_kept) blank(text, file.text, include.directive);
  }
  return text;
}

std::string SourceTree::text_to_compile(const File& file) const {
  std::string text = kept_text(file);
  // NVRTC finds a header in memory only by the name written, and one name can mean two files. Last first,
  // since this moves what follows.
  for (const Include& include : includes | std::views::reverse) {
    if (include.file != &file) continue;
    const std::string_view written = compiler::text_of(include.directive.subspan(2));
    const auto at = static_cast<std::size_t>(written.data() - file.text.data());
    if (include.target == nullptr || text[at] == ' ') continue;
    text.replace(at, written.size(), include_spelling(include.target->path));
  }
  return text;
}

void SourceTree::write_to(compiler::CompileRequest& request) const {
  request.source.text = text_to_compile(source());
  for (const File& file : files_ | std::views::drop(1))
    request.headers.push_back({file.path, text_to_compile(file)});
}

}  // namespace warpwalk::pruning
