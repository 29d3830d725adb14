// Plans the run of a reference kernel on the inputs of another run.
#pragma once

#include <map>
#include <string>

#include "kernels/launch/platform.hpp"
#include "kernels/launch/spec/recipe.hpp"

namespace warpwalk::launch {

// For a reference's parameter, the name of the one whose value it takes, where that is another.
using Renamings = std::map<std::string, std::string>;

struct ReferencePlan {
  run::Plan plan;
  compiler::CompileRequest build;
  Renamings renamed;
};

struct ReferenceRun {
  Trace trace;
  Renamings renamed;
  run::Plan plan;
  std::map<std::uint32_t, std::uint32_t>
      compared;  // For an array of ours that is held to one of its, that one.
};

// Of a reference's parameter, of a member of one, or of the buffer that has its name.
std::string our_name(const Renamings& renamed, const std::string& name);

// The rest throw InputError.

// What `from` holds, as `to` would hold it. A reference may compute in a wider type.
Contents converted(const Array& from, const Contents& contents, const Array& to);

// The input that `recipe` names as its reference. Only a launch file's has more than a source.
spec::Recipe reference_recipe(const spec::Recipe& recipe);

// `ours` is the whole run of `recipe` with `settings`.
ReferencePlan plan_reference(const spec::Recipe& recipe, const spec::NamedValues& settings, const Trace& ours,
                             const Platform& platform, Remarks& remarks);

}  // namespace warpwalk::launch
