// Messages between a judge and its worker, on a socket that the student's printf cannot reach.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <stdexcept>

#include "harness/support/descriptor.hpp"
#include "harness/support/process.hpp"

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

  void send(const nlohmann::json& message) const;
  nlohmann::json receive(Seconds limit) const;

 private:
  Descriptor socket_;
};

}  // namespace warplab
