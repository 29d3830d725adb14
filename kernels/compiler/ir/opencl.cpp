#include "kernels/compiler/ir/opencl.hpp"

#include <set>
#include <sstream>

#include "kernels/compiler/opencl_text.hpp"

namespace warpwalk::ir {

void rewrite_opencl(std::vector<SourceFile>& files, const std::vector<std::string>& defines) {
  std::vector<compiler::LocalSize> sizes;
  for (const std::string& define : defines) {
    if (!define.starts_with(compiler::local_size_lead)) continue;
    std::istringstream fields(define.substr(compiler::local_size_lead.size()));
    compiler::LocalSize& size = sizes.emplace_back();
    std::getline(std::getline(fields, size.kernel, ':'), size.argument, ':') >> size.amount;
  }

  std::set<std::string, std::less<>> marks{"kernel", "__kernel"};
  const auto is_mark = [&](const compiler::Token& token) { return marks.contains(token.text); };
  for (std::size_t known = 0; std::exchange(known, marks.size()) != marks.size();) {
    for (const SourceFile& file : files) {
      for (const std::vector<compiler::Token>& directive : compiler::tokenise(file.text).directives) {
        if (directive[1] == "define" && std::ranges::any_of(directive, is_mark))
          marks.emplace(directive[2].text);
      }
    }
  }
  for (SourceFile& file : files) file.text = compiler::opencl_as_cuda(file.text, is_mark, sizes);
}

}  // namespace warpwalk::ir
