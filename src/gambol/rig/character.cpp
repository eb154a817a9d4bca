#include "gambol/rig/character.h"

#include <fmt/core.h>

#include "gambol/core/text.h"

namespace gambol {
namespace {

void demand(bool holds, std::string_view kind, const std::string& name, std::string_view fault) {
  if (!holds)
    throw Error({.place = fmt::format("{} \"{}\"", kind, name)}, std::string(fault),
                "the data is damaged: export it again from its source");
}

bool within(long index, std::size_t count, long least = 0) {
  return index >= least && index < static_cast<long>(count);
}

bool all_below(const std::vector<std::uint32_t>& indices, std::size_t count) {
  return std::ranges::all_of(indices, [=](std::uint32_t index) { return index < count; });
}

/// Beyond any real scene in any unit, and small enough that its square is still a float.
constexpr float kLargestLength = 1e15f;
/// Edits turn seconds into counts of frames, which must fit an int.
constexpr double kHighestRate = 1e6;

constexpr auto kIsUsable = [](const Vec3& length) { return (length.array().abs() <= kLargestLength).all(); };

bool are_usable(std::span<const Vec3> lengths) { return std::ranges::all_of(lengths, kIsUsable); }

bool is_usable(const Curve<Vec3>& curve) {
  return are_usable(curve.values()) && are_usable(curve.in_slopes()) && are_usable(curve.out_slopes());
}

template <class T>
bool fits(const Attribute<T>& attribute, const Mesh& mesh) {
  if (attribute.indices.empty()) return attribute.empty() || attribute.values.size() == mesh.positions.size();
  return attribute.indices.size() == mesh.corners.size() && all_below(attribute.indices, attribute.values.size());
}

void validate_mesh(const Mesh& mesh, std::size_t materials) {
  const auto need = [&](bool holds, std::string_view fault) { demand(holds, "mesh", mesh.name, fault); };
  if (const auto odd = std::ranges::find_if_not(mesh.positions, kIsUsable); odd != mesh.positions.end())
    need(false, odd->allFinite() ? "a vertex is beyond 1e15" : "a vertex is not finite");
  need(all_below(mesh.corners, mesh.positions.size()), "a face uses a vertex that is not there");
  for (const Face& face : mesh.faces) {
    need(std::size_t{face.first} + face.size <= mesh.corners.size(), "a face runs past the last corner");
    need(within(face.material, materials, -1), "a face uses a material that is not there");
  }
  need(fits(mesh.normals, mesh), "the normals do not match the vertices");
  need(fits(mesh.colours, mesh), "the colours do not match the vertices");
  for (const auto& uvs : mesh.uv_sets) need(fits(uvs, mesh), "the UVs do not match the vertices");
  need(mesh.influences_per_vertex >= 0 && mesh.influences.size() == mesh.positions.size() * mesh.influences_per_vertex,
       "the skin weights do not match the vertices");
  need(mesh.dual_quaternion_shares.empty() || mesh.dual_quaternion_shares.size() == mesh.positions.size(),
       "the dual-quaternion shares do not match the vertices");
  for (const MorphTarget& target : mesh.morph_targets) {
    need(are_usable(target.offsets), "a morph target's offset is not finite, or beyond 1e15");
    need(target.offsets.size() == mesh.positions.size() &&
             (target.normal_offsets.empty() || target.normal_offsets.size() == mesh.normals.values.size()),
         "a morph target does not match the vertices");
  }
}

/// How many joints a skin must have for this mesh. None has enough for a weight that is damaged.
std::size_t slots_needed(const Mesh& mesh) {
  std::size_t needed = 0;
  for (const Influence& influence : mesh.influences) {
    if (influence.slot < 0 || !std::isfinite(influence.weight)) return SIZE_MAX;
    needed = std::max(needed, static_cast<std::size_t>(influence.slot) + 1);
  }
  return needed;
}

void validate_parts(const Character& character) {
  std::vector<std::optional<std::size_t>> slots(character.meshes.size());  // A crowd's parts share their meshes.
  for (const Part& part : character.parts) {
    demand(within(part.joint, character.skeleton.size()) && within(part.mesh, character.meshes.size()) &&
               within(part.skin, character.skins.size(), -1),
           "mesh", std::to_string(part.mesh), "its holder, its skin or the mesh itself is not there");
    if (part.skin < 0) continue;
    const Mesh& mesh = character.meshes[part.mesh];
    std::optional<std::size_t>& needed = slots[part.mesh];
    if (!needed) needed = slots_needed(mesh);
    demand(*needed <= character.skins[part.skin].joints.size(), "mesh", mesh.name,
           "a skin weight is not finite or names a joint that its skin lacks");
  }
}

}  // namespace

const Clip& Character::clip(std::string_view name) const {
  if (clips.empty()) throw Error("there is no animation in it", "use a file that has a clip");
  if (name.empty()) return clips.front();
  std::vector<std::string> names;
  for (const Clip& candidate : clips) {
    if (candidate.name == name) return candidate;
    names.push_back(candidate.name);
  }
  const auto is_short_for = [&](const Clip& candidate) { return candidate.name.ends_with("|" + std::string(name)); };
  if (std::ranges::count_if(clips, is_short_for) == 1) return *std::ranges::find_if(clips, is_short_for);
  throw Error(fmt::format("there is no clip \"{}\"", name),
              fmt::format("the nearest is \"{}\", of {}", nearest_word(name, names), listed(names)));
}

void validate(const Character& character) {
  for (const Mesh& mesh : character.meshes) validate_mesh(mesh, character.materials.size());
  for (const Skin& skin : character.skins) {
    demand(skin.joints.size() == skin.inverse_binds.size(), "skin", skin.name,
           "joints and bind matrices differ in number");
    for (const int joint : skin.joints)
      demand(within(joint, character.skeleton.size()), "skin", skin.name, "it uses a joint that is not there");
  }
  validate_parts(character);
  for (const Material& material : character.materials)
    for (const TextureUse& use : {material.base_colour_texture, material.metallic_roughness_texture,
                                  material.normal_texture, material.occlusion_texture, material.emissive_texture})
      demand(within(use.image, character.images.size(), -1), "material", material.name,
             "it uses an image that is not there");
  for (int joint = 0; joint < character.skeleton.size(); ++joint) {
    const Joint& own = character.skeleton[joint];
    demand(are_usable(std::array{own.rest.translation, own.rest.scale}), "joint", own.name,
           "its translation or scale is beyond 1e15");
  }
  for (const Clip& clip : character.clips) {
    demand(std::ssize(clip.tracks) <= character.skeleton.size(), "clip", clip.name,
           "it has more tracks than there are joints");
    demand(clip.fps <= kHighestRate, "clip", clip.name, "its rate is beyond a million frames a second");
    for (const Contact& contact : clip.contacts)
      demand(within(contact.joint, character.skeleton.size()), "clip", clip.name,
             "a contact is of a joint that is not there");
    for (const Track& track : clip.tracks)
      demand(is_usable(track.translation) && is_usable(track.scale), "clip", clip.name,
             "a translation or scale is beyond 1e15");
  }
}

}  // namespace gambol
