#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gambol::detail::gltf {

/// The bytes of a `data:` URI, or nothing for any other URI.
[[nodiscard]] std::optional<std::string> decode_data_uri(std::string_view uri);
/// "my%20skin.png" becomes "my skin.png".
[[nodiscard]] std::string decode_percent(std::string_view uri);
[[nodiscard]] std::string encode_base64(std::string_view bytes);

}  // namespace gambol::detail::gltf
