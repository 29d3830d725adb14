// Jobs and their results as single lines of JSON. A trace is left out, and travels as a file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/session/job.hpp"

namespace warpwalk::session {

std::string encode(const StartOptions& opening);
std::string encode(const Job& job);
std::string encode(const JobResult& result);
std::string encode(const JobProgress& progress);

// These throw InputError.
StartOptions decode_start_options(std::string_view text);
Job decode_job(std::string_view text);
JobResult decode_result(std::string_view text);
std::optional<JobProgress> decode_progress(std::string_view text);  // None for a result.

}  // namespace warpwalk::session
