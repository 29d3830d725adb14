#include "kernels/run/plan.hpp"

#include "kernels/ptx/interface.hpp"

namespace warpwalk {

std::shared_ptr<const Code> load_code(Compiled compiled) {
  auto module = std::make_shared<const ptx::Module>(ptx::parse(compiled.ptx));
  const ptx::UserFiles files{compiled.file_numbers};
  return std::make_shared<const Code>(
      Code{std::move(compiled), module, kernels_of(*module, files), variables_of(*module, files)});
}

}  // namespace warpwalk
