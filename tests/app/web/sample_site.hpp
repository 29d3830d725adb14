// The site of the sample lesson.
#pragma once

#include <gmock/gmock.h>

#include "app/services/services.hpp"
#include "app/web/site_folder.hpp"
#include "kernels/system/disk.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {

inline lesson::Course sample_course() {
  return lesson::find_course("tests/app/web/sample/sample.json", system::disk());
}

inline web::SiteOptions on_the_cpu() { return {.play = {devices::DeviceChoice::cpu}}; }

inline web::Website site_of(const lesson::Course& course, const web::SiteOptions& options) {
  session::Session session(services::native_services());
  return build_site(course, session, options);
}

}  // namespace warpwalk::tests
