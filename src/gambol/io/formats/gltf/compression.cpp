#include <draco/compression/decode.h>
#include <fmt/core.h>
#include <meshoptimizer.h>

#include <cstring>

#include "gambol/io/formats/gltf/reader.h"

namespace gambol::detail::gltf {
namespace {

constexpr std::string_view kDraco = "KHR_draco_mesh_compression";

template <class Stored>
std::string attribute_bytes(const draco::PointAttribute& attribute, const Elements& shape) {
  std::string bytes(shape.count * shape.size, '\0');
  for (std::uint32_t point = 0; point < shape.count; ++point) {
    std::array<Stored, 4> value{};
    if (!attribute.ConvertValue(attribute.mapped_index(draco::PointIndex(point)), static_cast<std::int8_t>(shape.width),
                                value.data()))
      damaged("a Draco attribute does not fit its accessor's type");
    std::memcpy(&bytes[point * shape.size], value.data(), shape.size);
  }
  return bytes;
}

std::string attribute_bytes(const draco::PointAttribute& attribute, const Elements& shape) {
  if (shape.width > 4 || shape.size != shape.width * component_size(shape.component))
    damaged("a Draco attribute is a matrix");
  switch (shape.component) {
    case kByte:
      return attribute_bytes<std::int8_t>(attribute, shape);
    case kUnsignedByte:
      return attribute_bytes<std::uint8_t>(attribute, shape);
    case kShort:
      return attribute_bytes<std::int16_t>(attribute, shape);
    case kUnsignedShort:
      return attribute_bytes<std::uint16_t>(attribute, shape);
    case kUnsignedInt:
      return attribute_bytes<std::uint32_t>(attribute, shape);
    default:
      return attribute_bytes<float>(attribute, shape);
  }
}

/// Adds `accessor` with `bytes` of its own, since primitives may share an accessor but not their Draco data.
std::size_t add_accessor(GltfDocument& document, Json accessor, std::string bytes) {
  accessor["bufferView"] = document.views.size();
  accessor.erase("byteOffset");
  document.root["bufferViews"].push_back({{"byteLength", bytes.size()}});
  document.views.emplace_back(document.storage.emplace_back(std::move(bytes)));
  document.root["accessors"].push_back(std::move(accessor));
  return document.root["accessors"].size() - 1;
}

void unpack_primitive(GltfDocument& document, Json& primitive, const Json& extension, std::string_view packed) {
  draco::DecoderBuffer buffer;
  buffer.Init(packed.data(), packed.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) damaged("its Draco data cannot be unpacked: " + decoded.status().error_msg_string());
  const draco::Mesh& mesh = *decoded.value();
  const Json& ids = member(extension, "attributes");
  for (auto id = ids.begin(); id != ids.end(); ++id) {
    const auto* attribute = mesh.GetAttributeByUniqueId(whole(ids, id.key()));
    if (attribute == nullptr) damaged(fmt::format("its Draco data lacks {}", id.key()));
    const Json& accessors = list(document.root, "accessors");
    Json& index = primitive["attributes"][id.key()];
    Json accessor = accessors[index_among(index, accessors.size(), "accessor")];
    accessor["count"] = mesh.num_points();
    accessor.erase("min");  // Quantising moves the bounds.
    accessor.erase("max");
    index = add_accessor(document, accessor, attribute_bytes(*attribute, shape_of(accessor)));
  }
  std::string indices(std::size_t{mesh.num_faces()} * 12, '\0');
  for (std::size_t corner = 0; corner < indices.size() / 4; ++corner) {
    const std::uint32_t vertex = mesh.face(draco::FaceIndex(corner / 3))[corner % 3].value();
    std::memcpy(&indices[corner * 4], &vertex, 4);
  }
  const Json accessor = {{"componentType", kUnsignedInt}, {"type", "SCALAR"}, {"count", indices.size() / 4}};
  primitive["indices"] = add_accessor(document, accessor, std::move(indices));
  primitive.erase("mode");
}

}  // namespace

std::string unpack_meshopt(const Json& extension, std::string_view packed) {
  const std::size_t count = whole(extension, "count"), stride = whole(extension, "byteStride");
  const std::string mode = text(extension, "mode"), filter = text(extension, "filter");
  // The library asserts these.
  const bool fits = mode == "ATTRIBUTES" ? stride > 0 && stride <= 256 && stride % 4 == 0
                                         : (stride == 2 || stride == 4) &&
                                               (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
  if (!fits) damaged(fmt::format("meshopt mode \"{}\" does not go with {} elements of {} bytes", mode, count, stride));
  std::string bytes(count * stride, '\0');
  using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
  Decoder decoder = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES") decoder = meshopt_decodeIndexBuffer;
  if (mode == "INDICES") decoder = meshopt_decodeIndexSequence;
  if (decoder(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()), packed.size()) != 0)
    throw Error("its meshopt data is damaged, or newer than this meshoptimizer",
                "pack it again, or export it uncompressed");
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8))
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  else if (filter == "QUATERNION" && stride == 8)
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  else if (filter == "EXPONENTIAL" && stride % 4 == 0)
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  else if (!filter.empty() && filter != "NONE")
    throw Error(fmt::format("meshopt filter \"{}\" on {} bytes is not known", filter, stride),
                "export it uncompressed");
  return bytes;
}

void unpack_draco(GltfDocument& document) {
  std::vector<int> spent;
  for_each_entry(document.root, "meshes", [&](const Json& mesh, int index) {
    for (std::size_t number = 0; number < list(mesh, "primitives").size(); ++number) {
      Json& primitive = document.root["meshes"][index]["primitives"][number];
      const Json extension = member(member(primitive, "extensions"), kDraco);
      if (extension.is_null()) continue;
      spent.push_back(index_among(member(extension, "bufferView"), document.views.size(), "buffer view"));
      unpack_primitive(document, primitive, extension, document.views[spent.back()]);
      primitive["extensions"].erase(kDraco);
      if (primitive["extensions"].empty()) primitive.erase("extensions");
    }
  });
  for (const int view : spent) document.views[view] = {};
  forget_extension(document.root, kDraco);
}

}  // namespace gambol::detail::gltf
