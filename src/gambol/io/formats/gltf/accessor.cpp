#include "gambol/io/formats/gltf/accessor.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <limits>

namespace gambol::detail::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's bytes are used as they are");

constexpr std::size_t kFreeNumbers = std::size_t{1} << 27;
constexpr std::size_t kNumbersPerByte = 64;  // Sparse morph targets unfold the most.

template <class Stored, class Number>
void decode_as(const Elements& elements, Number* out) {
  for (std::size_t element = 0; element < elements.count; ++element)
    for (std::size_t part = 0; part < elements.width; ++part) {
      Stored stored{};
      std::memcpy(&stored, elements.bytes + element * elements.stride + part * sizeof(Stored), sizeof(Stored));
      if constexpr (std::integral<Stored> && std::floating_point<Number>) {
        const auto value = static_cast<float>(stored), largest = static_cast<float>(std::numeric_limits<Stored>::max());
        *out++ = elements.normalised ? std::max(value / largest, -1.0f) : value;
      } else if constexpr (std::same_as<Stored, Number>) {
        *out++ = stored;
      } else {  // Some exporters store joint indices as floats.
        if (!(stored >= 0 && stored < 1e9)) damaged("it holds a number that cannot be an index");
        *out++ = static_cast<Number>(static_cast<double>(stored));
      }
    }
}

template <class Number>
std::vector<Number> decode(const Elements& elements) {
  std::vector<Number> values(elements.count * elements.width);
  if (elements.bytes == nullptr) return values;
  switch (elements.component) {
    case kByte:
      decode_as<std::int8_t>(elements, values.data());
      break;
    case kUnsignedByte:
      decode_as<std::uint8_t>(elements, values.data());
      break;
    case kShort:
      decode_as<std::int16_t>(elements, values.data());
      break;
    case kUnsignedShort:
      decode_as<std::uint16_t>(elements, values.data());
      break;
    case kUnsignedInt:
      decode_as<std::uint32_t>(elements, values.data());
      break;
    default:
      decode_as<float>(elements, values.data());
  }
  return values;
}

int component_of(const Json& object) {
  const std::size_t component = whole(object, "componentType");
  if (component < kByte || component > kFloat || component == kUnsignedShort + 1)
    damaged(fmt::format("{} is not a componentType", component));
  return static_cast<int>(component);
}

}  // namespace

std::size_t component_size(int component) { return component >= kUnsignedInt ? 4 : (component >= kShort ? 2 : 1); }

Elements shape_of(const Json& accessor) {
  Elements shape{.component = component_of(accessor),
                 .count = whole(accessor, "count"),
                 .normalised = member(accessor, "normalized") == true};
  const std::string type = text(accessor, "type");
  const bool matrix = type.starts_with("MAT");
  if (type != "SCALAR" &&
      !(type.size() == 4 && (matrix || type.starts_with("VEC")) && type[3] >= '2' && type[3] <= '4'))
    damaged(fmt::format("\"{}\" is not an accessor type", type));
  const std::size_t rows = type == "SCALAR" ? 1 : type[3] - '0', column = rows * component_size(shape.component);
  shape.width = matrix ? rows * rows : rows;
  shape.size = shape.stride = matrix ? rows * ((column + 3) / 4 * 4) : column;
  return shape;
}

Elements locate(const GltfDocument& document, const Json& place, Elements shape) {
  if (!place.contains("bufferView")) return shape;
  const int view = index_among(place["bufferView"], document.views.size(), "buffer view");
  const std::size_t offset = whole(place, "byteOffset"),
                    stride = whole(document.root["bufferViews"][view], "byteStride");
  if (stride > 0xFFFF || (stride != 0 && stride < shape.size))
    damaged(fmt::format("a stride of {} bytes does not fit elements of {}", stride, shape.size));
  if (stride != 0) shape.stride = stride;
  if (shape.count == 0) return shape;
  if (offset + (shape.count - 1) * shape.stride + shape.size > document.views[view].size())
    damaged(fmt::format("its {} elements run past the {} bytes of buffer view {}", shape.count,
                        document.views[view].size(), view));
  shape.bytes = document.views[view].data() + offset;
  return shape;
}

std::pair<Elements, Elements> sparse_parts(const GltfDocument& document, const Json& accessor) {
  const Json& sparse = member(accessor, "sparse");
  Elements values = shape_of(accessor);
  if (whole(sparse, "count") > values.count) damaged("it has more sparse values than elements");
  values.count = whole(sparse, "count");
  // Only the accessor itself may leave its view out, to mean zeros.
  for (const char* part : {"indices", "values"})
    if (values.count > 0 && !member(sparse, part).contains("bufferView"))
      damaged(fmt::format("its sparse {} have no buffer view", part));
  const int component = component_of(member(sparse, "indices"));
  const std::size_t size = component_size(component);
  return {locate(document, member(sparse, "indices"),
                 {.component = component, .size = size, .count = values.count, .stride = size}),
          locate(document, member(sparse, "values"), values)};
}

Accessors::Accessors(const GltfDocument& document) : document_(document), allowance_(kFreeNumbers) {
  for (const std::string& bytes : document.storage) allowance_ += kNumbersPerByte * bytes.size();
}

void Accessors::spend(std::size_t numbers) {
  if (numbers > allowance_) damaged("its counts ask for far more data than a file of this size can hold");
  allowance_ -= numbers;
}

Elements Accessors::shape(const Json& index) const {
  const Json& accessors = list(root(), "accessors");
  return shape_of(accessors[index_among(index, accessors.size(), "accessor")]);
}

template <class Number>
std::vector<Number> Accessors::read(const Json& index, std::size_t width) {
  const Elements given = shape(index);
  const Json& accessor = root()["accessors"][index.get<std::size_t>()];
  try {
    if (given.width != width)
      damaged(fmt::format("it has {} numbers to an element where {} are needed", given.width, width));
    spend(given.count * width);
    std::vector<Number> values = decode<Number>(locate(document_, accessor, given));
    if (!accessor.contains("sparse")) return values;
    const auto [places, exceptions] = sparse_parts(document_, accessor);
    const std::vector<Number> replacements = decode<Number>(exceptions);
    const Number* replacement = replacements.data();
    for (const std::size_t place : decode<std::uint32_t>(places)) {
      if (place >= given.count) damaged(fmt::format("sparse index {} is past its {} elements", place, given.count));
      std::copy_n(std::exchange(replacement, replacement + width), width, values.begin() + place * width);
    }
    return values;
  } catch (const Error& error) {
    throw error.within({.place = fmt::format("accessors[{}]", index.get<int>())});
  }
}

std::vector<float> Accessors::floats(const Json& index, std::size_t width) { return read<float>(index, width); }

std::vector<std::uint32_t> Accessors::integers(const Json& index, std::size_t width) {
  return read<std::uint32_t>(index, width);
}

}  // namespace gambol::detail::gltf
