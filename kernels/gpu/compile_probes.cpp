#include "kernels/base/error.hpp"
#include "kernels/compile/compile.hpp"
#include "kernels/gpu/probed_ptx.hpp"

namespace warpwalk {

namespace embedded {
extern const char* const probes_source;
extern const char* const probe_layout_header;
extern const char* const rules_header;
extern const char* const address_header;
}  // namespace embedded

std::string gpu::compile_probes() {
  // Relocatable code keeps functions that no kernel in the file calls.
  const std::string ptx =
      compile({.source = {"probes.cu", embedded::probes_source},
               .build = Build::optimised,
               .architecture = 75,
               .headers = {{"kernels/gpu/probe_layout.hpp", embedded::probe_layout_header},
                           {"kernels/lower/rules.hpp", embedded::rules_header},
                           {"kernels/trace/address.hpp", embedded::address_header}},
               .extra_options = {"-rdc=true", "-default-device"}})
          .ptx;
  const std::size_t last_opening_line = ptx.find(".address_size");
  require(last_opening_line != std::string::npos, "the probes' PTX has no address size");
  return ptx.substr(ptx.find('\n', last_opening_line));
}

}  // namespace warpwalk
