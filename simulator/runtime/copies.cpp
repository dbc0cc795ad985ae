#include "simulator/runtime/copies.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstring>

#include "simulator/runtime/streams.hpp"

namespace warplab::sim {
namespace {

bool is_empty(cudaExtent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

std::size_t offset_of(const Rows& rows, std::size_t row, std::size_t plane) {
  return (plane * rows.rows_in_plane + row) * rows.pitch;
}

std::size_t reach_of(const Rows& rows, cudaExtent extent) {
  return offset_of(rows, extent.height - 1, extent.depth - 1) + extent.width;
}

Location locate_rows(const Rows& rows, cudaExtent extent) {
  return locate(rows.start, reach_of(rows, extent));
}

void check_direction(const Location& to, const Location& from, cudaMemcpyKind kind) {
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault, "that is no cudaMemcpyKind.",
          cudaErrorInvalidMemcpyDirection);
  if (kind == cudaMemcpyDefault) return;
  require(kind == cudaMemcpyDeviceToDevice || !to.is_on_device() || !from.is_on_device(),
          "both pointers are already on the device, but its cudaMemcpyKind names the host. Use "
          "the data where it is, or copy it with cudaMemcpyDeviceToDevice.");
  const auto fits = [](const Location& end, bool should_be_device) {
    return should_be_device ? end.region != nullptr : !end.is_on_device();
  };
  const auto side = [](const Location& end) { return end.is_on_device() ? "device" : "host"; };
  require(fits(to, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice) &&
              fits(from, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice),
          fmt::format("it copies from the {} to the {}, but its cudaMemcpyKind says otherwise. {}",
                      side(from), side(to),
                      to.is_on_device() != from.is_on_device()
                          ? "The destination is the first argument."
                          : "A device pointer comes from cudaMalloc."));
}

void add_if_host_visible(Command& command, const Rows& rows, cudaExtent extent) {
  const Location start = locate_rows(rows, extent);
  if (start.region != nullptr && start.region->is_host_visible)
    command.host_spans.push_back({start.region, start.offset, reach_of(rows, extent)});
}

// By the time that the work is done, its memory may have been freed in a stream or since a capture.
template <class Visit>
void for_each_row(const std::string& name, cudaExtent extent, const Visit& visit) {
  catch_errors(name, [&] {
    for (std::size_t plane = 0; plane < extent.depth; ++plane) {
      for (std::size_t row = 0; row < extent.height; ++row) {
        visit([&](const Rows& rows) {
          return locate(static_cast<const char*>(rows.start) + offset_of(rows, row, plane),
                        extent.width);
        });
      }
    }
  });
}

void note_use(Footprint* footprint, const Location& at, std::size_t bytes, Footprint::Use use) {
  if (footprint != nullptr && at.region != nullptr)
    footprint->add(*at.region, at.offset, bytes, use);
}

// The driver takes a copy of so few bytes with the call, and does not wait.
constexpr std::size_t kLargestInlineCopy = 64 << 10;

std::size_t bytes_in(cudaExtent extent) { return extent.width * extent.height * extent.depth; }

// MADV_POPULATE_READ and MADV_POPULATE_WRITE, which older headers lack.
constexpr int kMapForReading = 22;
constexpr int kMapForWriting = 23;

// A copy is the first to read or write some pages of ordinary memory, and the system must then map
// each.
std::uint64_t page_faults_in(const void* start, std::size_t bytes, int advice) {
  if (bytes <= kLargestInlineCopy) return 0;
  const auto faults = [] {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return static_cast<std::uint64_t>(usage.ru_minflt);
  };
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::uint64_t before = faults();
  madvise(std::bit_cast<void*>(std::bit_cast<std::uintptr_t>(start) / page * page), bytes, advice);
  return faults() - before;
}

// Managed memory counts as the GPU's, since the moves of its pages are not modelled.
Cost cost_of(const Location& to, const Location& from, std::size_t bytes) {
  const auto is_on_gpu = [](const Location& end) {
    return end.is_on_device() || (end.region != nullptr && end.region->is_managed);
  };
  const Card& card = runtime().card();
  if (is_on_gpu(to) && is_on_gpu(from)) return cost_on_device(card, 2 * bytes);
  if (is_on_gpu(to))
    return cost_of_transfer(
        card, Engine::upload, bytes, from.region != nullptr,
        from.region != nullptr ? 0 : page_faults_in(from.data, bytes, kMapForReading));
  if (!is_on_gpu(from))
    return {.nanoseconds = static_cast<double>(bytes) / card.pageable_download_bytes_per_ns};
  return cost_of_transfer(
      card, Engine::download, bytes, to.region != nullptr,
      to.region != nullptr ? 0 : page_faults_in(to.data, bytes, kMapForWriting));
}

}  // namespace

Location locate(const void* pointer, std::size_t bytes) {
  require(pointer != nullptr, "a pointer is null. Did its allocation succeed?");
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  Region* region = runtime().simulator.memory.nearest(address);
  if (region == nullptr) {
    require(address < kSharedWindow, "a pointer points at nothing. Was it set?");
    return {.data = static_cast<std::uint8_t*>(const_cast<void*>(pointer))};
  }
  const std::uint64_t offset = address - region->address;
  if (region->is_freed) throw ApiError{cudaErrorInvalidValue, region->name + " has been freed."};
  if (offset > region->bytes || bytes > region->bytes - offset) {
    throw ApiError{
        cudaErrorInvalidValue,
        fmt::format("it asks for {} bytes from byte {} of {}, which has {}. Sizes are in bytes: "
                    "check both against sizeof.",
                    bytes, static_cast<std::int64_t>(offset), region->name, region->bytes)};
  }
  return {region, offset, region->data + offset};
}

Command copy_command(const std::string& name, const Copy& copy) {
  if (is_empty(copy.extent)) return {.run = [](Footprint*) {}};
  require(copy.extent.height == 1 || copy.extent.width <= std::min(copy.to.pitch, copy.from.pitch),
          "a row is wider than its pitch.", cudaErrorInvalidPitchValue);
  check_direction(locate_rows(copy.to, copy.extent), locate_rows(copy.from, copy.extent),
                  copy.kind);
  Command command = command_for(name, [=](Footprint* footprint) {
    for_each_row(name, copy.extent, [&](const auto& row_of) {
      const Location to = row_of(copy.to);
      const Location from = row_of(copy.from);
      const std::size_t bytes = copy.extent.width;
      if (to.region != nullptr)
        runtime().note_host_write(*to.region, to.offset, bytes, from.region, from.offset);
      note_use(footprint, to, bytes, Footprint::Use::writes);
      note_use(footprint, from, bytes, Footprint::Use::reads);
      std::memmove(to.data, from.data, bytes);
    });
  });
  command.cost = cost_of(locate_rows(copy.to, copy.extent), locate_rows(copy.from, copy.extent),
                         bytes_in(copy.extent));
  for (const Rows& rows : {copy.to, copy.from}) add_if_host_visible(command, rows, copy.extent);
  return command;
}

Command set_command(const std::string& name, const Rows& to, cudaExtent extent, unsigned value,
                    unsigned value_bytes) {
  if (is_empty(extent)) return {.run = [](Footprint*) {}};
  require(extent.height == 1 || extent.width <= to.pitch, "a row is wider than its pitch.");
  require(locate_rows(to, extent).region != nullptr, "this is host memory. Use memset for that.");
  Command command = command_for(name, [=](Footprint* footprint) {
    // A loop that times a kernel often fills a large buffer in each round, to empty the L2 cache.
    const std::string work =
        fmt::format("set {} {} {} {}", to.start, extent.width, value, value_bytes);
    const bool is_one_row = bytes_in(extent) == extent.width;
    if (is_one_row && footprint == nullptr && runtime().done.has(work)) return;
    for_each_row(name, extent, [&](const auto& row_of) {
      const Location row = row_of(to);
      runtime().note_host_write(*row.region, row.offset, extent.width);
      if (is_one_row && runtime().on_repeat) runtime().done.add(work, {}, {row.region});
      note_use(footprint, row, extent.width, Footprint::Use::writes);
      std::memset(row.data, static_cast<int>(value), extent.width);
      for (std::size_t at = 0; value_bytes > 1 && at < extent.width; at += value_bytes)
        std::memcpy(row.data + at, &value, value_bytes);
    });
  });
  command.cost = cost_on_device(runtime().card(), bytes_in(extent));
  add_if_host_visible(command, to, extent);
  return command;
}

// As "API synchronization behavior" in the runtime's manual has it.
cudaError_t make_copy(const char* call, std::optional<cudaStream_t> stream,
                      const std::function<Copy()>& describe) {
  return api_call(call, [&] {
    const Copy copy = describe();
    cudaStream_t used = stream.value_or(nullptr);
    Command command = copy_command(call, copy);
    if (is_empty(copy.extent) || is_capturing(used))
      return submit(used, std::move(command), cudaGraphNodeTypeMemcpy);
    const Location to = locate_rows(copy.to, copy.extent);
    const Location from = locate_rows(copy.from, copy.extent);
    // cudaMemcpy returns once it has read ordinary memory. The last bytes may still be on their
    // way.
    const bool is_staged =
        from.region == nullptr && to.is_on_device() && bytes_in(copy.extent) > kLargestInlineCopy;
    if (is_staged && !stream) wait_for(work_to_wait_for(used));
    const double after_return_ns = command.cost.after_return_ns;
    submit(used, std::move(command));
    if (is_staged) {
      host_clock::advance_to(hurry(used) - after_return_ns);
    } else if (to.region == nullptr || (!stream && !(to.is_on_device() && from.is_on_device()))) {
      wait_for(used);
    } else if (from.region == nullptr) {
      hurry(used);
    }
    if (is_staged || to.region == nullptr)
      runtime().obstacle = stream ? Obstacle::pageable_memory : Obstacle::wait;
  });
}

}  // namespace warplab::sim
