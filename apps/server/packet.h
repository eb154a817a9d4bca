#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gambol/core/math.h"
#include "server/http.h"

namespace gambol::server {

/// JSON with arrays of numbers kept in binary: 4 bytes of length, the JSON padded to a multiple of 4, then the arrays.
/// In the JSON each array is `{"$": type, "at": byte, "count": n}`, which the page turns into a typed array.
class PacketWriter {
 public:
  [[nodiscard]] Json add(std::span<const float> values) { return add("f32", values.data(), values.size(), 4); }
  [[nodiscard]] Json add(std::span<const std::uint32_t> values) { return add("u32", values.data(), values.size(), 4); }
  [[nodiscard]] Json add(std::span<const std::int32_t> values) { return add("i32", values.data(), values.size(), 4); }
  [[nodiscard]] Json add(std::span<const std::uint16_t> values) { return add("u16", values.data(), values.size(), 2); }
  [[nodiscard]] Json add(std::span<const std::uint8_t> values) { return add("u8", values.data(), values.size(), 1); }
  [[nodiscard]] Json add(std::span<const Vec2> values) { return add("f32", values.data(), values.size() * 2, 4); }
  [[nodiscard]] Json add(std::span<const Vec3> values) { return add("f32", values.data(), values.size() * 3, 4); }
  [[nodiscard]] Json add(std::span<const Vec4> values) { return add("f32", values.data(), values.size() * 4, 4); }
  [[nodiscard]] Json add_bytes(std::string_view bytes) { return add("u8", bytes.data(), bytes.size(), 1); }

  [[nodiscard]] std::string bytes(const Json& head) const;
  [[nodiscard]] Response response(const Json& head) const;

 private:
  Json add(const char* type, const void* values, std::size_t count, std::size_t size);

  std::string arrays_;
};

/// The JSON of a packet. The page sends no arrays.
[[nodiscard]] Json packet_head(std::string_view bytes);

[[nodiscard]] Json point_json(const Vec3& point);
/// Three finite numbers from a client.
[[nodiscard]] Vec3 point_from(const Json& list);

}  // namespace gambol::server
