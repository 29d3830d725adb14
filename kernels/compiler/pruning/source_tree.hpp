// A source and the user's own headers, as declarations and #include lines that can be left out one by one.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "kernels/compiler/pruning/declarations.hpp"
#include "kernels/compiler/pruning/header_search.hpp"

namespace warpwalk::pruning {

class SourceTree {
 public:
  struct File {
    std::string name;  // As in diagnostics.
    std::string path;  // As the compiler is told.
    std::string text;
    compiler::Tokens tokens;
  };

  struct Part : Declaration {
    const File* file = nullptr;
    bool is_kept = true;

    [[nodiscard]] bool holds(const Diagnostic& place) const {
      return place.file == file->name && tokens.front().line <= place.line &&
             place.line <= tokens.back().line;
    }

    [[nodiscard]] bool leaves_brace_open() const {
      return tokens.back().depth + static_cast<int>(tokens.back() == "{") > tokens.front().depth;
    }
  };

  struct Include {
    const File* file = nullptr;
    TokenSpan directive;
    std::string name;
    const File* target = nullptr;  // Null unless the header is the user's.
    bool is_missing = false;
    bool is_kept = true;
  };

  // Missing headers start as left out. Throws InputError.
  SourceTree(const compiler::CompileRequest& request, const HeaderSearch& search);
  SourceTree(const SourceTree&) = delete;
  SourceTree& operator=(const SourceTree&) = delete;

  // With blanks for what is not kept, and for host members. All else keeps its line and column.
  [[nodiscard]] std::string kept_text(const File& file) const;

  // Gives `request` those texts, in which each header of the user's is included by its path.
  void write_to(compiler::CompileRequest& request) const;

  [[nodiscard]] const std::deque<File>& files() const { return files_; }
  [[nodiscard]] const File& source() const { return files_.front(); }
  [[nodiscard]] const File& defines() const { return defines_; }

  Macros macros;
  std::vector<Part> parts;  // In the order in which the compiler meets them.
  std::vector<Include> includes;

 private:
  File& add_file(std::string name, std::string path, std::string text);
  void read_directives(const File& file, const HeaderSearch& search);
  void read_parts(const File& file, std::vector<const File*>& done);
  [[nodiscard]] std::string text_to_compile(const File& file) const;

  std::deque<File> files_;  // Tokens point into them, so they must stay in place.
  File defines_;
};

}  // namespace warpwalk::pruning
