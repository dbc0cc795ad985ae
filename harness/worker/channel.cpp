#include "harness/worker/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <nlohmann/json.hpp>

namespace warplab {
namespace {

constexpr std::uint64_t kLargestMessage = 1 << 30;

void send_all(int socket, const void* data, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t sent =
        ::send(socket, static_cast<const char*>(data) + done, bytes - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) throw ChannelClosed();
    if (sent > 0) done += static_cast<std::size_t>(sent);
  }
}

void receive_all(int socket, void* data, std::size_t bytes, std::optional<TimeLimit>& limit) {
  for (std::size_t done = 0; done < bytes;) {
    if (limit && limit->is_reached()) throw ChannelTimeout();
    pollfd readable{.fd = socket, .events = POLLIN, .revents = 0};
    if (poll(&readable, 1, TimeLimit::kInterval.count()) <= 0) continue;
    const ssize_t received = recv(socket, static_cast<char*>(data) + done, bytes - done, 0);
    if (received <= 0) throw ChannelClosed();
    done += static_cast<std::size_t>(received);
  }
}

}  // namespace

void Channel::send(const nlohmann::json& message, std::span<const Attachment> attachments) const {
  const std::vector<std::uint8_t> bytes = nlohmann::json::to_cbor(message);
  const std::uint64_t length = bytes.size();
  send_all(socket_.number(), &length, sizeof length);
  send_all(socket_.number(), bytes.data(), bytes.size());
  for (const Attachment& attachment : attachments)
    send_all(socket_.number(), attachment.data(), attachment.size());
}

nlohmann::json Channel::receive(std::optional<TimeLimit> limit,
                                std::span<Attachment> attachments) const {
  std::uint64_t length = 0;
  receive_all(socket_.number(), &length, sizeof length, limit);
  if (length > kLargestMessage) throw ChannelClosed();
  std::vector<std::uint8_t> bytes(length);
  receive_all(socket_.number(), bytes.data(), bytes.size(), limit);
  nlohmann::json message = nlohmann::json::from_cbor(bytes, true, false);
  if (!message.is_object()) throw ChannelClosed();
  if (message.contains("fault")) return message;
  for (Attachment& attachment : attachments)
    receive_all(socket_.number(), attachment.data(), attachment.size(), limit);
  return message;
}

}  // namespace warplab
