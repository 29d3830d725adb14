// The parts that every site has: the page, its scripts, the engine and the compiler.
#pragma once

#include "app/web/site.hpp"

namespace warpwalk::web {

// From $WARPWALK_SITE_PARTS, else from a checkout, where they are first brought up to date, else from the
// install. Throws InputError.
SiteFiles find_parts();

}  // namespace warpwalk::web
