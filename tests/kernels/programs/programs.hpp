// Running the programs of tests/programs, and ones written on the spot.
#pragma once

#include <gmock/gmock.h>

#include "kernels/native/native_platform.hpp"
#include "kernels/programs/program_run.hpp"
#include "kernels/system/files.hpp"
#include "kernels/trace/trace_file.hpp"
#include "tests/support/on_both_devices.hpp"

namespace warpwalk::tests {

class ProgramTest : public OnBothDevices {
 protected:
  // Through its file, which checks every index in it.
  Trace trace_of(const programs::ProgramSources& sources, const programs::ProgramOptions& options = {}) {
    const std::unique_ptr<devices::Device> cpu = native::native_platform().open_device(DeviceKind::cpu);
    const Trace trace =
        trace_program(build_for_tracing(sources), *(on_gpu() ? test_gpu().device : cpu), options);
    Trace loaded = decode_trace(encode_trace(trace), "program.wwt");
    EXPECT_TRUE(loaded == trace);
    return loaded;
  }

  Trace trace_of(const std::string& name, std::vector<std::string> arguments,
                 programs::ProgramOptions options = {}) {
    options.arguments = std::move(arguments);
    return trace_of(programs::ProgramSources{{"tests/programs/" + name}}, options);
  }
};

inline std::string_view text_at(const Trace& trace, Place place) {
  return line_of(trace.files.at(place.file), place.line);
}

// The first call from a line with this text.
inline const HostCall& call_at(const Trace& trace, std::string_view text) {
  for (const HostCall& call : trace.host->calls) {
    if (text_at(trace, call.place).find(text) != std::string_view::npos) return call;
  }
  throw std::logic_error("no call comes from " + std::string(text));
}

}  // namespace warpwalk::tests
