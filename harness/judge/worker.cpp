#include "harness/judge/worker.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <array>
#include <cmath>
#include <csignal>

#include "harness/compile/host_lines.hpp"
#include "harness/course/installation.hpp"
#include "harness/finding/wording.hpp"
#include "harness/sandbox/limits.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "harness/worker/messages.hpp"
#include "simulator/runtime/listing_files.hpp"

namespace warplab {
namespace {

using nlohmann::json;

constexpr Seconds kStartLimit{120};
constexpr Seconds kHousekeepingLimit{30};
constexpr Seconds kFillLimit{300};
constexpr std::size_t kMostCores = kSandboxThreads / 2;
constexpr std::size_t kOutputLines = 20;

// Enough to read back a counter or a flag, and too little to do the job with.
constexpr std::uint64_t kBytesAllowedToHost = 64;

}  // namespace

DeviceFiles gpu_files() {
  return {installation().cuda_runtime, installation().libraries() / "libwarplab_gpu_device.so",
          true};
}

DeviceFiles simulator_files(const sim::Card& card) {
  return {installation().simulator_runtime(),
          installation().libraries() / "libwarplab_simulated_device.so", false,
          sim::format_card(card)};
}

DeviceFiles simulator_files(const sim::Card& card, const Job& job) {
  DeviceFiles files = simulator_files(card);
  files.shown_sms = job.size().sms;
  files.job_bytes = job.bytes();
  return files;
}

Worker::Worker(const DeviceFiles& files, std::filesystem::path library, Sandbox sandbox)
    : library_(std::move(library)), sandbox_(std::move(sandbox)) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw MachineFault("cannot create a socket for a worker");
  }
  channel_ = std::make_unique<Channel>(Descriptor(ends[0]));
  const Descriptor workers_end(ends[1]);
  std::vector<std::filesystem::path> readable{library_};
  if (const auto listings = sim::machine_code_folder(library_); std::filesystem::exists(listings))
    readable.push_back(listings);
  Command command{.arguments = {installation().worker(), files.runtime, files.plugin},
                  .channel = workers_end.number()};
  DeviceOptions options{static_cast<unsigned>(std::min(usable_cores(), kMostCores)),
                        files.shown_sms};
  if (!files.is_gpu) {
    memory_ = std::make_unique<WorkerMemory>(files.job_bytes);
    command.backing_file = memory_->backing_file();
    options.memory_bytes = memory_->bytes_for_buffers();
    if (command.backing_file >= 0) options.backing_file = kBackingFileDescriptor;
  }
  process_ = std::make_unique<Process>(
      confine(command, sandbox_, {.readable = readable, .uses_gpu = files.is_gpu}));
  channel_->send({{"do", "open"}, {"card", files.card}, {"options", options}});
}

const Card& Worker::card() {
  try {
    if (!card_) card_ = await_reply(kStartLimit).at("card").get<Card>();
    return *card_;
  } catch (const Rejected& rejected) {
    // Nothing of the student's has been loaded yet.
    throw MachineFault(fmt::format("a worker did not start: {}\n{}", describe(rejected.findings[0]),
                                   first_lines(output(), 5)));
  }
}

void Worker::load() {
  card();
  try {
    ask({{"do", "load"}, {"library", library_.string()}}, kHousekeepingLimit);
  } catch (const MachineFault& fault) {
    // It was linked against the real runtime, so only the stand-in can lack a function.
    constexpr std::string_view kMarker = "undefined symbol: ";
    const std::string error = fault.what();
    const std::size_t at = error.find(kMarker);
    if (at == std::string::npos) throw;
    const std::string name = error.substr(at + kMarker.size());
    throw CannotSimulate{"the call " + name.substr(0, name.find(','))};
  }
}

DeviceRun Worker::call(const Job& job, const RunOptions& options, Seconds limit) {
  json buffers = json::array();
  for (const Argument& argument : job.arguments()) buffers.push_back(argument.buffer);
  ask({{"do", "prepare"}, {"buffers", buffers}, {"numbers", job.numbers()}}, kFillLimit);

  const auto start = std::chrono::steady_clock::now();
  const json reply = ask({{"do", "call"}, {"options", options}}, limit);
  waited_ = std::chrono::steady_clock::now() - start;
  returned_ = reply.at("returned");

  DeviceRun run = reply.at("run");
  trace_ = std::move(run.trace);
  const MonitoredCalls calls = reply.at("calls");
  // The simulator has the whole GPU to itself, so there a failed allocation is the code's mistake.
  if (run.stop == Stop::memory || (calls.has_lacked_memory && !memory_)) report_lack_of_memory();
  if (calls.reset_call != 0) {
    run.findings.push_back(
        {.kind = FindingKind::api_error,
         .message =
             "it calls cudaDeviceReset, which frees all device memory, the caller's inputs and "
             "results included. Remove the call: only a program's main may end with one.",
         .call = {calls.reset_call}});
  }
  if (job.must_free_all && calls.unfreed_call != 0 && run.findings.empty() &&
      run.stop == Stop::none) {
    run.findings.push_back({.kind = FindingKind::api_error,
                            .message = "this allocation is never freed, so each call takes more of "
                                       "the GPU's memory. Call cudaFree before you return.",
                            .call = {calls.unfreed_call}});
  }
  if (!run.findings.empty() && run.findings.front().kind == FindingKind::unsupported) {
    throw CannotSimulate{run.findings.front().message};
  }
  std::erase_if(run.findings,
                [](const Finding& finding) { return finding.kind == FindingKind::unsupported; });
  for (std::vector<Finding>* list : {&run.findings, &run.warnings}) {
    for (Finding& finding : *list) {
      find_host_lines(finding, library_, sandbox_);
      finding.file = std::filesystem::path(finding.file).filename();
    }
  }
  warnings_.insert(warnings_.end(), run.warnings.begin(), run.warnings.end());
  if (!run.findings.empty()) throw Rejected{run.findings};
  if (!std::isfinite(run.microseconds) || run.microseconds < 0)
    reject(FindingKind::crash, "it damaged the timer.");
  if (calls.bytes_to_host > kBytesAllowedToHost) {
    reject(FindingKind::host_work,
           fmt::format("it copied {} bytes to the host. The whole job belongs on the "
                       "device; to look at a value, printf works in a kernel.",
                       calls.bytes_to_host));
  }
  return run;
}

void Worker::check(const Checker& checker) {
  const RangeReader reader = [this](const std::vector<Range>& ranges) { return read(ranges); };
  if (auto finding = checker.check(reader, returned_)) throw Rejected{{*finding}};
}

Sample Worker::run(const Job& job, const Checker& checker, Seconds limit) {
  const DeviceRun run = call(job, {}, limit);
  check(checker);
  return {run.microseconds, waited_.count() * 1e6};
}

void Worker::in_context(const Job& job, const std::function<void()>& run) const {
  const std::size_t printed_before = output().size();
  try {
    run();
  } catch (Rejected& rejected) {
    for (Finding& finding : rejected.findings) finding.size = job.size().describe();
    const std::string printed = output();
    rejected.output =
        first_lines(printed.substr(std::min(printed_before, printed.size())), kOutputLines);
    throw;
  }
}

double Worker::time_copy(std::uint64_t bytes) {
  return ask({{"do", "copy"}, {"bytes", bytes}}, kHousekeepingLimit).at("microseconds");
}

std::vector<Bytes> Worker::read(const std::vector<Range>& ranges) {
  std::vector<Bytes> pieces;
  pieces.reserve(ranges.size());
  for (const Range& range : ranges) pieces.emplace_back(range.bytes);
  ask({{"do", "read"}, {"ranges", ranges}}, kHousekeepingLimit, pieces);
  return pieces;
}

json Worker::ask(const json& request, Seconds limit, std::span<Bytes> attachments) {
  try {
    channel_->send(request);
  } catch (const ChannelClosed&) {
    report_death();
  }
  return await_reply(limit, attachments);
}

json Worker::await_reply(Seconds limit, std::span<Bytes> attachments) {
  try {
    json reply = channel_->receive(process_->limit_from_now(limit), attachments);
    if (reply.contains("lacks_room")) report_lack_of_memory();
    if (reply.contains("fault")) throw MachineFault(reply["fault"].get<std::string>());
    return reply;
  } catch (const ChannelClosed&) {
    report_death();
  } catch (const ChannelTimeout&) {
    process_->wait(Seconds{0});
    const std::string message = fmt::format(
        "it had not finished after {:.0f} s of processor time. Look for a loop that never ends, or "
        "for one thread "
        "that does all the work.",
        limit.count());
    throw Rejected{.findings = {{.kind = FindingKind::hang, .message = message}},
                   .is_timeout = true};
  }
}

void Worker::reject(FindingKind kind, const std::string& message) const {
  throw Rejected{{{.kind = kind, .message = message}}};
}

void Worker::report_lack_of_memory() const {
  throw LacksRoom(memory_ ? describe_lack_of_room()
                          : "the GPU has too little memory free. Close the other programs that "
                            "use it, or pass --backend sim.");
}

void Worker::report_death() {
  const Ending ending = process_->wait(Seconds{5});
  if (ending.timed_out)
    reject(FindingKind::crash, "it broke the test's connection to its process.");
  if (const auto limit = broken_limit(sandbox_, ending)) {
    reject(FindingKind::limit, fmt::format("its host code used more than {}.", *limit));
  }
  if (ending.signal == SIGKILL) {
    throw MachineFault("a worker was killed from outside, perhaps for lack of memory");
  }
  if (ending.signal == 0) {
    reject(FindingKind::exit,
           fmt::format("it ended the program, with exit status {}. Return instead.",
                       ending.exit_status));
  }
  reject(FindingKind::crash,
         fmt::format("its host code {}.{}", ending.describe(), sim::crash_hint(ending.signal)));
}

}  // namespace warplab
