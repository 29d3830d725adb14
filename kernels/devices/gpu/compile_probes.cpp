#include "kernels/base/error.hpp"
#include "kernels/compiler/source/compile.hpp"
#include "kernels/devices/gpu/probed_ptx.hpp"

namespace warpwalk::embedded {
extern const char* const probes_source;
extern const char* const probe_layout_header;
extern const char* const rules_header;
extern const char* const address_header;
}  // namespace warpwalk::embedded

namespace warpwalk::gpu {

std::string compile_probes() {
  // Relocatable code keeps functions that no kernel in the file calls.
  const std::string ptx =
      source::compile({.source = {"probes.cu", embedded::probes_source},
                       .build = compiler::Build::optimised,
                       .architecture = 75,
                       .headers = {{"kernels/devices/gpu/probe_layout.hpp", embedded::probe_layout_header},
                                   {"kernels/compiler/lower/rules.hpp", embedded::rules_header},
                                   {"kernels/trace/address.hpp", embedded::address_header}},
                       .extra_options = {"-rdc=true", "-default-device"}})
          .ptx;
  const std::size_t last_opening_line = ptx.find(".address_size");
  require(last_opening_line != std::string::npos, "the probes' PTX has no address size");
  return ptx.substr(ptx.find('\n', last_opening_line));
}

}  // namespace warpwalk::gpu
