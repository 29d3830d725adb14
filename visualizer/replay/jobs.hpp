// Independent pieces of work, shared among the cores.
#pragma once

#include <functional>
#include <vector>

namespace warpwalk::replay {

using Jobs = std::vector<std::function<void()>>;

// Starts them in order, and returns when all have ended. Throws what the first one that failed threw.
// No more are started once `abandoned` is true, which only the calling thread asks.
void run_jobs(const Jobs& jobs, const std::function<bool()>& abandoned = {});

}  // namespace warpwalk::replay
