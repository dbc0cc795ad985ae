#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <new>

namespace warplab::sim {

// Whether most of an array will be touched. If so, huge pages spare most of the page faults.
enum class Density : bool { sparse, dense };

// A zeroed array that takes memory only where it is touched.
template <class T>
class ZeroPages {
 public:
  ZeroPages() = default;
  ZeroPages(std::size_t count, Density density) {
    map(count, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bytes() >= kHugePageBytes)
      madvise(data(), bytes(), density == Density::dense ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  }

  // In a part of a file that holds zeros.
  ZeroPages(std::size_t count, int file, off_t offset) {
    map(count, MAP_SHARED, file, offset);
    madvise(data(), bytes(), MADV_HUGEPAGE);
  }

  // Frees that part of the file, which then holds zeros again. Returns whether that worked.
  bool discard() { return madvise(data(), bytes(), MADV_REMOVE) == 0; }

  T* data() const { return data_.get(); }
  T& operator[](std::size_t index) const { return data_.get()[index]; }
  explicit operator bool() const { return data_ != nullptr; }

 private:
  static constexpr std::size_t kHugePageBytes = 2 << 20;

  std::size_t bytes() const { return data_.get_deleter().bytes; }

  void map(std::size_t count, int flags, int file, off_t offset) {
    const std::size_t bytes = (count + 1) * sizeof(T);
    void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, file, offset);
    if (data == MAP_FAILED) throw std::bad_alloc();
    data_ = {static_cast<T*>(data), Unmap{bytes}};
  }

  struct Unmap {
    std::size_t bytes;
    void operator()(T* data) const { munmap(data, bytes); }
  };
  std::unique_ptr<T, Unmap> data_{nullptr, Unmap{0}};
};

}  // namespace warplab::sim
