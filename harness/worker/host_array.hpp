// One of a job's arrays on the host, between its two guard zones. Both back ends use this.
#pragma once

#include <cuda_runtime_api.h>
#include <sys/mman.h>

#include <cstring>
#include <map>
#include <new>

#include "harness/job/buffer.hpp"

namespace warplab {

class HostArray {
 public:
  explicit HostArray(const Buffer& buffer)
      : bytes_(buffer.bytes),
        place_(buffer.place),
        mapping_(mmap(nullptr, mapped_bytes(), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0)) {
    if (mapping_ == MAP_FAILED) throw std::bad_alloc();
    if (is_pinned() && cudaHostRegister(data(), bytes_, cudaHostRegisterDefault) != cudaSuccess) {
      munmap(mapping_, mapped_bytes());
      throw std::bad_alloc();
    }
  }
  ~HostArray() {
    if (is_pinned()) cudaHostUnregister(data());
    munmap(mapping_, mapped_bytes());
  }
  HostArray(const HostArray&) = delete;
  HostArray& operator=(const HostArray&) = delete;

  std::uint8_t* data() const { return static_cast<std::uint8_t*>(mapping_) + kGuardBytes; }
  bool is_pinned() const { return place_ == Place::pinned && bytes_ > 0; }
  bool fits(const Buffer& buffer) const { return buffer.bytes == bytes_ && buffer.place == place_; }

  // Its guard zones count.
  bool holds(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(mapping_) <
           mapped_bytes();
  }

  void fill(const Buffer& buffer) const {
    std::memset(mapping_, buffer.guard_byte, kGuardBytes);
    std::memset(data() + bytes_, buffer.guard_byte, kGuardBytes);
    buffer.contents.copy(0, bytes_, data());
  }

  // While it is closed, any use of it is a fault.
  void set_open(bool is_open) const {
    mprotect(mapping_, mapped_bytes(), is_open ? PROT_READ | PROT_WRITE : PROT_NONE);
  }

 private:
  std::size_t mapped_bytes() const { return bytes_ + 2 * kGuardBytes; }

  std::size_t bytes_;
  Place place_;
  void* mapping_;
};

// By the names of their buffers.
class HostArrays : public std::map<std::string, HostArray> {
 public:
  // Keeps the memory that it has if the size is the same, as it is between timing samples.
  HostArray& prepare(const Buffer& buffer) {
    if (const auto known = find(buffer.name); known != end() && !known->second.fits(buffer))
      erase(known);
    HostArray& array = try_emplace(buffer.name, buffer).first->second;
    array.fill(buffer);
    return array;
  }

  // Null if no array holds the address.
  const std::string* name_at(const void* address) const {
    for (const auto& [name, array] : *this) {
      if (array.holds(address)) return &name;
    }
    return nullptr;
  }
};

}  // namespace warplab
