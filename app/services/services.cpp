#include "app/services/services.hpp"

#include "app/services/driven_program.hpp"
#include "app/services/grading_process.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/timing/program_timing.hpp"
#include "kernels/timing/suite.hpp"

namespace warpwalk::services {

session::Services native_services() {
  const auto find_library = [](const exercise::Exercise& exercise) {
    return library_grader(exercise, installation_for(exercise));
  };
  return {native::native_platform(), timing::time_input, timing::time_program,
          timing::run_suite,         find_library,       grade_in_child};
}

}  // namespace warpwalk::services
