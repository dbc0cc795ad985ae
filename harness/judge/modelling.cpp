#include "harness/judge/modelling.hpp"

#include <fmt/format.h>

#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "simulator/cost/profile_json.hpp"

namespace warplab {
namespace {

constexpr Seconds kModelLimit{120};
constexpr std::uint64_t kModelSeed = 1;

}  // namespace

sim::Profile profile_of(const fs::path& library, const JobRecipe& recipe, const Size& size,
                        const Sandbox& sandbox) {
  // The judge holds the recipe, and the stand-in the model.
  const auto built_at = [](const fs::path& file) {
    return fs::last_write_time(file).time_since_epoch().count();
  };
  const std::string inputs = fmt::format("{} {} {}", size.describe(), built_at("/proc/self/exe"),
                                         built_at(simulator_files().runtime));
  const fs::path cached = fmt::format("{}.{:016x}.profile", library.string(), fingerprint(inputs));
  if (fs::exists(cached)) return nlohmann::json::from_cbor(read_file(cached));

  // A worker for each try, since a sample leaves junk in the code's own variables.
  const auto sample = [&](const Job& job, RunMode mode) {
    Worker worker(simulator_files(), library, sandbox);
    worker.load();
    return worker.call(job, mode, kModelLimit).profile;
  };
  sim::Profile profile;
  try {
    const Job job = make_job(recipe, size, kModelSeed);
    profile = sample(job, RunMode::sampled);
    if (!profile.doubt.empty() && profile.launches.size() > 1)
      profile = sample(job, RunMode::sampled_after_set_up);
  } catch (const Rejected& rejected) {
    // A sample is no proof of a mistake: it may only lack what the other blocks would have done.
    const Finding& finding = rejected.findings.front();
    return {.doubt = fmt::format("with {}, a sample of its blocks ends in {}: {}", size.describe(),
                                 finding.kind, finding.message)};
  }
  std::string bytes;
  nlohmann::json::to_cbor(profile, bytes);
  write_file(cached, bytes);
  return profile;
}

}  // namespace warplab
