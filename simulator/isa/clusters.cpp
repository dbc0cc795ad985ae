// The barrier of a thread block cluster, and addresses in the shared memory of its other blocks.
#include "simulator/isa/by_type.hpp"

namespace warplab::sim {
namespace {

constexpr RegisterRef kOwnRank{cluster_rank, Bank::batch};

}  // namespace

void decode_cluster_barrier(Emitter& e) {
  e.has("aligned");
  e.which({"release", "acquire"});
  if (e.has("arrive")) {
    emit_async_step(e, Async::cluster_arrival).releases = !e.has("relaxed");
    return;
  }
  if (!e.has("wait")) e.unsupported();
  e.emit(Kind::await).awaited = Awaited::cluster;
  emit_async_step(e, Async::cluster_departure).acquires = true;
}

// A rank that no cluster has stays one, so that the access through the address is refused.
RegisterRef address_in_block(Emitter& e, RegisterRef address, RegisterRef rank) {
  return e.computed(lanewise([](u32 place, u32 wanted, u32 own) {
                      const u32 mark =
                          wanted == own ? 0 : std::min(wanted, kMostBlocksInCluster) + 1;
                      return (place & ~kRankBits) | mark << kRankShift;
                    }),
                    kWord, {address.low(), rank, kOwnRank});
}

void decode_address_in_block(Emitter& e) {
  e.has("shared::cluster");
  const Type type = e.type();
  const RegisterRef address = e.in(1, type);
  const RegisterRef low = address_in_block(e, address, e.in(2, kWord));
  if (!type.is_wide()) return e.move(e.out(0, type), low);
  e.compute(lanewise([](u32 moved, Halves whole) {
              return Halves{moved, whole.high};
            }),
            e.out(0, type), {low, address});
}

void decode_rank_of_address(Emitter& e) {
  e.has("shared::cluster");
  e.compute(lanewise([](u32 place, u32 own, Literal rank_bits) {
              const u32 mark = (place & rank_bits) >> kRankShift;
              return mark == 0 ? own : mark - 1;
            }),
            e.out(0, kWord),
            {e.in(1, e.type()).low(), kOwnRank, e.constant(e.packs_shared() ? kRankBits : 0)});
}

}  // namespace warplab::sim
