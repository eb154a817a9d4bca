#include "gambol/io/formats/gltf/placement.h"

#include <map>

#include "gambol/io/formats/gltf/reader.h"

namespace gambol::detail::gltf {
namespace {

using UvMove = Eigen::AffineCompact2f;
using UvSets = std::vector<Attribute<Vec2>>;

UvMove uv_move_of(const Json& info, bool back = false) {
  const Json& transform = texture_transform(info);
  Vec2 offset = Vec2::Zero(), scale = Vec2::Ones();
  float angle = 0;
  read_numbers(transform, "offset", {offset.data(), 2});
  read_numbers(transform, "scale", {scale.data(), 2});
  read_numbers(transform, "rotation", {&angle, 1});
  // gltfpack scales by 0 where a coordinate is constant. Any value then comes out right.
  for (float& factor : scale) factor = back && std::abs(factor) < 1e-15f ? 1 : factor;
  const UvMove move(Eigen::Translation2f(offset) * Eigen::Rotation2Df(-angle) * Eigen::Scaling(scale));
  return back ? move.inverse() : move;
}

/// By UV set.
std::map<int, UvMove> uv_moves_of(const Json& material, bool back = false) {
  std::map<int, UvMove> moves;
  for (const Json* info : texture_infos(material)) moves.emplace(uv_set_of(*info), uv_move_of(*info, back));
  return moves;
}

/// `moves` is by material. A value that faces with different moves share is split.
void move_uv_set(Attribute<Vec2>& uvs, const Mesh& mesh, const std::map<int, UvMove>& moves) {
  static const UvMove still = UvMove::Identity();
  const std::vector<Vec2> before = uvs.values;
  std::vector<std::uint32_t> indices = uvs.indices.empty() ? mesh.corners : uvs.indices;
  std::vector<const UvMove*> moved_by(before.size());
  std::map<std::pair<std::uint32_t, int>, std::uint32_t> copies;
  for (const Face& face : mesh.faces) {
    const auto found = moves.find(face.material);
    const UvMove& move = found == moves.end() ? still : found->second;
    for (std::uint32_t& index : std::span(indices).subspan(face.first, face.size)) {
      if (moved_by[index] == nullptr) {
        moved_by[index] = &move;
        uvs.values[index] = move * before[index];
      } else if (moved_by[index]->matrix() != move.matrix()) {
        const auto [copy, is_new] = copies.try_emplace({index, face.material}, uvs.values.size());
        if (is_new) uvs.values.emplace_back(move * before[index]);
        index = copy->second;
      }
    }
  }
  if (!copies.empty()) uvs.indices = std::move(indices);
}

/// By UV set and then material, without those that move nothing.
std::map<int, std::map<int, UvMove>> uv_moves_in(const Mesh& mesh, const Json& root, bool back) {
  const Json& materials = list(root, "materials");
  std::vector<bool> seen(materials.size());
  std::map<int, std::map<int, UvMove>> by_set;
  for (const Face& face : mesh.faces) {
    if (face.material < 0 || face.material >= std::ssize(seen) || seen[face.material]) continue;
    seen[face.material] = true;
    for (const auto& [set, move] : uv_moves_of(materials[face.material], back))
      if (!move.matrix().isIdentity(0)) by_set[set].emplace(face.material, move);
  }
  return by_set;
}

void move_uv_sets(UvSets& sets, const Mesh& mesh, const Json& root, bool back) {
  for (const auto& [set, moves] : uv_moves_in(mesh, root, back))
    if (set < std::ssize(sets) && !sets[set].empty()) move_uv_set(sets[set], mesh, moves);
}

}  // namespace

const Json& texture_transform(const Json& texture_info) {
  return member(member(texture_info, "extensions"), "KHR_texture_transform");
}

int uv_set_of(const Json& texture_info) {
  const std::size_t set = whole(texture_transform(texture_info), "texCoord", whole(texture_info, "texCoord"));
  return static_cast<int>(std::min<std::size_t>(set, 255));
}

bool is_placed_alike(const Json& material) {
  const std::map<int, UvMove> moves = uv_moves_of(material);
  return std::ranges::all_of(texture_infos(material), [&](const Json* info) {
    return moves.at(uv_set_of(*info)).matrix() == uv_move_of(*info).matrix();
  });
}

void place_textures(Mesh& mesh, const Json& root) { move_uv_sets(mesh.uv_sets, mesh, root, false); }

void unplace_textures(Mesh& mesh, const Json& root, const Mesh& stored) {
  if (uv_moves_in(mesh, root, false).empty()) return;
  if (mesh.corners == stored.corners) {
    UvSets placed = stored.uv_sets;
    move_uv_sets(placed, mesh, root, false);
    const auto same = [](const auto& a, const auto& b) { return a.values == b.values && a.indices == b.indices; };
    if (std::ranges::equal(placed, mesh.uv_sets, same)) {
      mesh.uv_sets = stored.uv_sets;
      return;
    }
  }
  move_uv_sets(mesh.uv_sets, mesh, root, true);
}

}  // namespace gambol::detail::gltf
