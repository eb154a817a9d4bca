#include "gambol/io/formats/gltf/uri.h"

#include <array>
#include <charconv>
#include <cstdint>

#include "gambol/core/error.h"
#include "gambol/core/text.h"

namespace gambol::detail::gltf {
namespace {

constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

std::string decode_base64(std::string_view text) {
  static constexpr auto kValues = [] {
    std::array<int, 256> values{};
    values.fill(-1);
    for (int value = 0; value < 64; ++value) values[static_cast<unsigned char>(kAlphabet[value])] = value;
    values['-'] = 62;  // The alphabet for URLs.
    values['_'] = 63;
    return values;
  }();
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  std::uint32_t bits = 0;
  int count = 0;
  for (const unsigned char letter : text) {
    if (letter == '=' || letter <= ' ') continue;
    if (kValues[letter] < 0) throw Error("its data URI is not valid base64", "export the file again");
    bits = bits << 6 | kValues[letter];
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes += static_cast<char>(bits >> count);
  }
  return bytes;
}

}  // namespace

std::optional<std::string> decode_data_uri(std::string_view uri) {
  const auto comma = uri.find(',');
  if (!equal_ignoring_case(uri.substr(0, 5), "data:") || comma == std::string_view::npos) return std::nullopt;
  const std::string_view data = uri.substr(comma + 1);
  if (!lower_case(uri.substr(0, comma)).ends_with(";base64")) return decode_percent(data);
  return data.find('%') == std::string_view::npos ? decode_base64(data) : decode_base64(decode_percent(data));
}

std::string decode_percent(std::string_view uri) {
  std::string text;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    unsigned code = 0;
    const bool escaped = uri[at] == '%' && at + 2 < uri.size() &&
                         std::from_chars(&uri[at + 1], &uri[at + 1] + 2, code, 16).ptr == &uri[at + 1] + 2;
    text += escaped ? static_cast<char>(code) : uri[at];
    if (escaped) at += 2;
  }
  return text;
}

std::string encode_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t byte = 0; byte < group.size(); ++byte)
      bits |= static_cast<unsigned char>(group[byte]) << (16 - 8 * byte);
    for (std::size_t letter = 0; letter <= group.size(); ++letter)
      text[at / 3 * 4 + letter] = kAlphabet[bits >> (18 - 6 * letter) & 63];
  }
  return text;
}

}  // namespace gambol::detail::gltf
