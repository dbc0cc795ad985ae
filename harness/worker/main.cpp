// warplab-worker RUNTIME DEVICE: the only process that runs a student's code. It knows neither
// the expected answers nor the verdict, and links no CUDA runtime, so that the judge picks one.
#include <dlfcn.h>
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>

#include "harness/support/process.hpp"
#include "harness/worker/channel.hpp"
#include "harness/worker/entry.hpp"
#include "harness/worker/messages.hpp"
#include "simulator/runtime/report_file.hpp"

namespace warplab {
namespace {

using nlohmann::json;

void* open_library(const std::string& path, int scope) {
  void* library = dlopen(path.c_str(), RTLD_NOW | scope);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return library;
}

template <class Function>
Function* find_function(void* library, const char* name) {
  void* address = dlsym(library, name);
  if (address == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<Function*>(address);
}

class Server {
 public:
  Server(std::string runtime, std::string plugin)
      : runtime_(std::move(runtime)), plugin_(std::move(plugin)) {}

  [[noreturn]] void serve() {
    while (true) {
      const json request = judge_.receive(std::nullopt);
      json reply;
      try {
        reply = answer(request);
      } catch (const std::bad_alloc&) {
        reply = {{"lacks_room", true}};
      } catch (const std::exception& error) {
        reply = {{"fault", error.what()}};
      }
      judge_.send(reply, std::exchange(pieces_, {}));
    }
  }

 private:
  json answer(const json& request) {
    const std::string action = request.at("do");
    if (action == "open") return open(request.at("options"), request.at("card"));
    if (action == "load") return load(request.at("library"));
    if (action == "prepare") return prepare(request);
    if (action == "call") return call(request.at("options"));
    if (action == "copy")
      return {{"microseconds", device_->copy_microseconds(request.at("bytes"))}};
    return read(request.at("ranges"));
  }

  json open(const DeviceOptions& options, const std::string& card) {
    setenv(sim::kCardVariable, card.c_str(), 1);
    open_library(runtime_, RTLD_GLOBAL);
    void* plugin = open_library(plugin_, RTLD_LOCAL);
    device_ = find_function<decltype(warplab_open_device)>(plugin, "warplab_open_device")(options);
    return {{"card", device_->card()}};
  }

  json load(const std::string& path) {
    void* library = open_library(path, RTLD_LOCAL);
    entry_ = find_function<decltype(warplab_entry)>(library, "warplab_entry");
    take_monitored_calls_ = find_function<decltype(warplab_take_monitored_calls)>(
        library, "warplab_take_monitored_calls");
    name_host_arrays_ =
        find_function<decltype(warplab_name_host_arrays)>(library, "warplab_name_host_arrays");
    return json::object();
  }

  json prepare(const json& request) {
    const std::vector<Buffer> buffers = request.at("buffers");
    addresses_ = device_->prepare(buffers);
    arguments_ = {.buffers = {}, .numbers = request.at("numbers")};
    host_inputs_.clear();
    std::map<const void*, const void*> host_arrays;
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      void* address = addresses_[i];
      if (buffers[i].role == Role::host_input) {
        Bytes& bytes = host_inputs_.emplace_back(buffers[i].bytes);
        buffers[i].contents.copy(0, bytes.size(), bytes.data());
        address = bytes.data();
      }
      if (buffers[i].place != Place::device)
        host_arrays[address] = addresses_[i] + buffers[i].bytes;
      arguments_.buffers[buffers[i].name] = address;
    }
    name_host_arrays_(host_arrays);
    return json::object();
  }

  json call(const RunOptions& options) {
    std::int64_t returned = 0;
    const auto reply_for = [&](const DeviceRun& run) -> json {
      std::fflush(stdout);
      MonitoredCalls calls;
      take_monitored_calls_(calls);
      return {{"run", run}, {"returned", returned}, {"calls", calls}};
    };
    const GiveUp give_up = [&](const DeviceRun& run) {
      judge_.send(reply_for(run));
      std::_Exit(0);
    };
    // An exception from the student's code must end the process as a crash, not as our fault.
    return reply_for(
        device_->run([&]() noexcept { returned = entry_(arguments_); }, options, give_up));
  }

  json read(const std::vector<Range>& ranges) {
    std::vector<Bytes> pieces;
    for (const Range& range : ranges) {
      Bytes bytes(range.bytes);
      device_->read(addresses_.at(range.argument) + range.offset, bytes.size(), bytes.data());
      pieces.push_back(std::move(bytes));
    }
    pieces_ = std::move(pieces);
    return json::object();
  }

  Channel judge_{Descriptor(kChannelDescriptor)};
  std::string runtime_;
  std::string plugin_;
  Device* device_ = nullptr;
  decltype(warplab_entry)* entry_ = nullptr;
  decltype(warplab_take_monitored_calls)* take_monitored_calls_ = nullptr;
  decltype(warplab_name_host_arrays)* name_host_arrays_ = nullptr;
  std::vector<std::uint8_t*> addresses_;
  std::vector<Bytes> host_inputs_;
  std::vector<Bytes> pieces_;  // attached to the next reply
  Arguments arguments_;
};

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("The tests start this program. Run ./grade or ctest instead.\n", stderr);
    return 2;
  }
  const rlimit no_core_dumps{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_dumps);
  try {
    warplab::Server(argv[1], argv[2]).serve();
  } catch (const std::exception&) {
    std::_Exit(0);  // the judge has gone
  }
}
