#include "gambol/io/formats/gltf/looks.h"
#include "gambol/io/formats/take/parts.h"

namespace gambol::detail::take {
namespace {

static_assert(sizeof(Face) == 12 && sizeof(Influence) == 8 && sizeof(Affine) == 64, "these are stored as they lie");

/// Neighbours in a mesh's lists of indices are close, so the steps between them deflate better than they do.
void transfer_indices(ByteWriter& stream, const std::vector<std::uint32_t>& indices) {
  std::int64_t last = 0;
  stream.each(indices, [&](std::int64_t index) { stream(index - std::exchange(last, index)); });
}

void transfer_indices(ByteReader& stream, std::vector<std::uint32_t>& indices) {
  std::uint32_t last = 0;
  stream.each(indices,
              [&](std::uint32_t& index) { index = last += static_cast<std::uint32_t>(stream.next<std::int64_t>()); });
}

void transfer_mesh(auto& stream, auto& mesh) {
  const auto attribute = [&](auto& own) {
    stream.planes(own.values);
    transfer_indices(stream, own.indices);
  };
  stream(mesh.name, mesh.influences_per_vertex);
  stream.planes(mesh.positions);
  transfer_indices(stream, mesh.corners);
  stream.planes(mesh.faces);
  attribute(mesh.normals);
  stream.each(mesh.uv_sets, attribute);
  attribute(mesh.colours);
  stream.planes(mesh.influences);
  stream.planes(mesh.dual_quaternion_shares);
  stream.each(mesh.morph_targets, [&](auto& target) {
    stream(target.name, target.weight);
    stream.planes(target.offsets);
    stream.planes(target.normal_offsets);
  });
}

void transfer_material(auto& stream, auto& m) {
  stream(m.name, m.base_colour, m.metallic, m.roughness, m.emissive, m.alpha_mode, m.alpha_cutoff, m.double_sided);
  for (auto* use : {&m.base_colour_texture, &m.metallic_roughness_texture, &m.normal_texture, &m.occlusion_texture,
                    &m.emissive_texture})
    stream(use->image, use->uv_set);
}

void transfer(auto& stream, auto& joints, auto& character) {
  stream.each(joints, [&](auto& joint) {
    stream(joint.name, joint.parent, joint.rest);
    stream.maybe(joint.tip);
  });
  stream.each(character.meshes, [&](auto& mesh) { transfer_mesh(stream, mesh); });
  stream.each(character.skins, [&](auto& skin) {
    stream(skin.name, skin.method);
    stream.planes(skin.joints);
    stream.planes(skin.inverse_binds);
  });
  stream.each(character.parts, [&](auto& part) {
    stream(part.joint, part.mesh, part.skin);
    stream.planes(part.weights);
  });
  stream.each(character.materials, [&](auto& material) { transfer_material(stream, material); });
  stream.each(character.images, [&](auto& image) { stream(image.name, image.mime_type, image.path, image.bytes); });
}

}  // namespace

std::string encode_character(const Character& character) {
  ByteWriter stream;
  transfer(stream, character.skeleton.joints(), character);
  stream(gltf::looks_of(character));
  return std::move(stream.bytes());
}

Character decode_character(std::string_view bytes) {
  ByteReader stream(bytes);
  Character character;
  std::vector<Joint> joints;
  transfer(stream, joints, character);
  character.skeleton = Skeleton(std::move(joints));
  character.document = gltf::document_with_looks(stream.next<std::string_view>());
  for (const Material& material : character.materials)
    ByteReader::need(material.alpha_mode >= AlphaMode::Opaque && material.alpha_mode <= AlphaMode::Blend);
  validate(character);
  return character;
}

}  // namespace gambol::detail::take
