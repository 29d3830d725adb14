// A source and the user's own headers, as declarations and #include lines that can be left out one by one.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "kernels/compiler/source/declarations.hpp"
#include "kernels/compiler/source/file_names.hpp"

namespace warpwalk::source {

class SourceTree {
 public:
  struct File {
    std::string name;  // As in diagnostics.
    std::string path;  // As NVRTC is told.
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

  // Missing headers start as left out.
  SourceTree(const compiler::CompileRequest& request, const FileNames& names);
  SourceTree(const SourceTree&) = delete;
  SourceTree& operator=(const SourceTree&) = delete;

  // Gives `request` the files with blanks for what is not kept, and for host members. All else keeps its line
  // and column.
  void write_to(compiler::CompileRequest& request) const;

  [[nodiscard]] const File& source() const { return files_.front(); }

  Macros macros;
  std::vector<Part> parts;  // In the order in which the compiler meets them.
  std::vector<Include> includes;

 private:
  File& add_file(std::string name, std::string path, std::string text);
  void read_directives(const File& file, const compiler::CompileRequest& request, const FileNames& names);
  void read_parts(const File& file, std::vector<const File*>& done);
  [[nodiscard]] std::string text_to_compile(const File& file) const;

  std::deque<File> files_;  // Tokens point into them, so they must stay in place.
  File defines_;
};

}  // namespace warpwalk::source
