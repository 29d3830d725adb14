// What only a whole program's calls can tell. Each of these has a file of its own.
#pragma once

#include "visualizer/findings/host_scene.hpp"

namespace warpwalk {

// These two take in the kernels' findings that are only their consequences, so call them after the kernels'.
void find_failed_calls(const HostScene& scene, Findings& findings);
void find_short_copies(const HostScene& scene, Findings& findings);

void find_crash(const HostScene& scene, Findings& findings);
void find_leaks(const HostScene& scene, Findings& findings);

// A last launch that nothing waits for, though it prints or leaves results where the host can read them.
void find_unawaited_launch(const HostScene& scene, Findings& findings);

void find_stream_races(const HostScene& scene, Findings& findings);
void find_host_waits(const HostScene& scene, Findings& findings);

}  // namespace warpwalk
