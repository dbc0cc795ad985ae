// The bytes of global and constant memory that one launch, copy or memset uses.
#pragma once

#include <mutex>
#include <optional>
#include <span>

#include "simulator/checks/byte_set.hpp"

namespace warplab::sim {

class Footprint final : public Observer {
 public:
  enum class Use : std::uint8_t { reads, writes, updates };

  // For a launch that may start early, it also keeps apart what the kernel uses before it waits for
  // the launch ahead.
  explicit Footprint(bool may_start_early = false)
      : early_(may_start_early ? std::make_unique<Footprint>() : nullptr) {}
  const Footprint* early_part() const { return early_.get(); }

  // Any core may call this.
  void add(Region& region, std::uint64_t offset, std::uint64_t bytes, Use use);

  bool on_block_start(Block& block) override;
  void on_access(const BatchAccess& access) override;
  void on_bulk_access(const BulkAccess& access) override;

  // An update counts as a read and as a write.
  std::vector<const Region*> regions(Use use) const;

  struct Clash {
    const Region* region;
    std::uint64_t offset;
    Use own;
    Use other;
  };

  // A byte that both use, and that at least one changes other than by an atomic.
  std::optional<Clash> clash_with(const Footprint& other) const;

  // The same for one access by the host. It may be an atomic, so the launch's atomics do not count.
  std::optional<Use> clash_with(const Region& region, std::uint64_t offset, Use use) const;

 private:
  // With a bit for each page that has any of them, so that two are quickly compared.
  class Bytes {
   public:
    explicit Bytes(const Region& region);

    void add(Stretch stretch);
    bool has(std::uint64_t offset) const { return bytes_.has(offset); }
    std::optional<std::uint64_t> first_in_both(const Bytes& other) const;

   private:
    ByteSet bytes_;
    ByteSet pages_;
    std::uint64_t page_count_;
  };

  bool is_early(const Op& op) const;

  std::unique_ptr<Footprint> early_;
  std::once_flag has_looked_for_wait_;
  std::span<const Op> early_ops_;  // the kernel's, up to its first wait
  bool never_waits_ = false;

  mutable std::mutex mutex_;
  std::map<std::pair<std::uint64_t, Use>, std::pair<const Region*, Bytes>> used_;  // by address
  Bytes& bytes_of(const Region& region, Use use);
};

}  // namespace warplab::sim
