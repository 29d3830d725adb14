// What a session is handed on Linux.
#pragma once

#include "app/session/session.hpp"

namespace warpwalk::services {

session::Services native_services();

}  // namespace warpwalk::services
