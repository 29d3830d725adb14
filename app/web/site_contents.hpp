// The files that a site's engine sees: the course's, less what may not be published, and its builds.
#pragma once

#include "app/web/course_needs.hpp"
#include "app/web/packs/packed_files.hpp"

namespace warpwalk::web {

// Each file has its bytes. Its `part` names the pack that is to hold it, or is empty for the course's own.
// `input` is absolute, or "course". Adds to the warnings of `needs`. Throws InputError.
std::vector<packs::PackedFile> site_contents(const std::string& input, const lesson::Course& course,
                                             CourseNeeds& needs, const launch::Platform& platform,
                                             const SiteOptions& options);

}  // namespace warpwalk::web
