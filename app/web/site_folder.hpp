// Puts a site into a folder that may hold an earlier one, and other people's files.
#pragma once

#include "app/web/site.hpp"

namespace warpwalk::web {

// Makes the folder if need be. Throws InputError if that fails.
void prepare_site_folder(const std::filesystem::path& folder);

// Replaces or removes only files that an earlier call wrote and nobody has changed since, each in one step.
// Throws InputError, having written nothing, if any other is in the way.
void write_site(const std::filesystem::path& folder, const SiteFiles& files);

}  // namespace warpwalk::web
