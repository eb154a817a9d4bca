#pragma once

#include "gambol/io/formats/gltf/document.h"

namespace gambol::detail::gltf {

enum Component : int { kByte = 5120, kUnsignedByte, kShort, kUnsignedShort, kUnsignedInt = 5125, kFloat };

[[nodiscard]] std::size_t component_size(int component);

/// Evenly spaced elements, checked to lie inside their buffer view. With no bytes, all are zero.
struct Elements {
  int component = kFloat;
  std::size_t width = 1;  ///< Components in each.
  std::size_t size = 4;   ///< Bytes in each.
  std::size_t count = 0;
  bool normalised = false;
  std::size_t stride = 4;
  const char* bytes = nullptr;
};

/// An accessor's type and count, with no bytes.
[[nodiscard]] Elements shape_of(const Json& accessor);
/// `shape` with its bytes, from an object that has "bufferView" and "byteOffset".
[[nodiscard]] Elements locate(const GltfDocument& document, const Json& place, Elements shape);
/// The places and the values of a sparse accessor's exceptions.
[[nodiscard]] std::pair<Elements, Elements> sparse_parts(const GltfDocument& document, const Json& accessor);

/// Decodes accessors, and stops a small file from unfolding into more memory than any real one needs.
class Accessors {
 public:
  explicit Accessors(const GltfDocument& document);

  [[nodiscard]] const Json& root() const { return document_.root; }
  [[nodiscard]] Elements shape(const Json& index) const;
  /// Every component of the accessor that `index` names, which must have `width` to an element.
  [[nodiscard]] std::vector<float> floats(const Json& index, std::size_t width);
  [[nodiscard]] std::vector<std::uint32_t> integers(const Json& index, std::size_t width);
  /// Throws once the file has asked for too many numbers in all.
  void spend(std::size_t numbers);

 private:
  template <class Number>
  std::vector<Number> read(const Json& index, std::size_t width);

  const GltfDocument& document_;
  std::size_t allowance_;
};

/// Floats in groups as vectors or quaternions.
template <class T>
[[nodiscard]] std::vector<T> grouped(const std::vector<float>& floats) {
  constexpr std::size_t kWidth = sizeof(T) / sizeof(float);
  std::vector<T> values;
  values.reserve(floats.size() / kWidth);
  for (std::size_t at = 0; at + kWidth <= floats.size(); at += kWidth) values.emplace_back(&floats[at]);
  return values;
}

}  // namespace gambol::detail::gltf
