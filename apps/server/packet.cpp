#include "server/packet.h"

#include <bit>
#include <cstring>

namespace gambol::server {
namespace {

static_assert(std::endian::native == std::endian::little, "typed arrays are read in the browser's byte order");

[[noreturn]] void refuse_packet() { throw Error("the message is malformed", "reload the page"); }

void pad_to_words(std::string& bytes, char filler) { bytes.resize((bytes.size() + 3) / 4 * 4, filler); }

}  // namespace

Json PacketWriter::add(const char* type, const void* values, std::size_t count, std::size_t size) {
  Json entry = {{"$", type}, {"at", arrays_.size()}, {"count", count}};
  if (count > 0) arrays_.append(static_cast<const char*>(values), count * size);
  pad_to_words(arrays_, '\0');
  return entry;
}

std::string PacketWriter::bytes(const Json& head) const {
  std::string text = json_text(head);
  pad_to_words(text, ' ');
  const auto length = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(text.size()));
  std::string packet;
  packet.reserve(length.size() + text.size() + arrays_.size());
  packet.append(length.data(), length.size()).append(text).append(arrays_);
  return packet;
}

Response PacketWriter::response(const Json& head) const { return {bytes(head), "application/x-gambol-packet"}; }

Json packet_head(std::string_view bytes) {
  std::uint32_t length = 0;
  if (bytes.size() < sizeof length) refuse_packet();
  std::memcpy(&length, bytes.data(), sizeof length);
  bytes.remove_prefix(sizeof length);
  if (length > bytes.size()) refuse_packet();
  return parse_message(bytes.substr(0, length));
}

Json point_json(const Vec3& point) { return Json::array({point.x(), point.y(), point.z()}); }

Vec3 point_from(const Json& list) {
  Vec3 point(list.at(0).get<float>(), list.at(1).get<float>(), list.at(2).get<float>());
  if (!point.allFinite()) refuse_packet();
  return point;
}

}  // namespace gambol::server
