// Messages between a judge and its worker, on a socket that the student's printf cannot reach.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <stdexcept>
#include <vector>

#include "harness/support/descriptor.hpp"
#include "harness/support/time_limit.hpp"

namespace warplab {

// The other end has gone, or sent something that is no message.
struct ChannelClosed : std::runtime_error {
  ChannelClosed() : std::runtime_error("the channel closed") {}
};

struct ChannelTimeout : std::runtime_error {
  ChannelTimeout() : std::runtime_error("no answer came in time") {}
};

class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  // Bulk bytes travel after the message, since CBOR is read a byte at a time. The receiver gives
  // each attachment its size beforehand. A message that reports a fault has none.
  using Attachment = std::vector<std::uint8_t>;
  void send(const nlohmann::json& message, std::span<const Attachment> attachments = {}) const;
  // With no limit, it waits for ever.
  nlohmann::json receive(std::optional<TimeLimit> limit,
                         std::span<Attachment> attachments = {}) const;

 private:
  Descriptor socket_;
};

}  // namespace warplab
