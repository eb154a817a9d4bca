#include "gambol/io/formats/gltf/fit_mesh.h"

#include <limits>
#include <map>
#include <utility>

namespace gambol::detail::gltf {
namespace {

constexpr std::size_t kNoCorner = std::numeric_limits<std::size_t>::max();

/// Where a vertex of the split mesh gets its values.
struct Origin {
  std::uint32_t vertex;
  std::size_t corner;
};

void for_each_attribute(Mesh& mesh, const auto& visit) {
  visit(mesh.normals);
  visit(mesh.colours);
  for (Attribute<Vec2>& uvs : mesh.uv_sets) visit(uvs);
}

/// Points the corners at the split vertices, and returns those.
std::vector<Origin> split_corners(Mesh& mesh) {
  std::vector<Origin> origins(mesh.positions.size());
  for (std::uint32_t vertex = 0; vertex < origins.size(); ++vertex) origins[vertex] = {vertex, kNoCorner};
  std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> known;
  for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
    const std::uint32_t vertex = mesh.corners[corner];
    std::string values;
    const auto add = [&](const auto& value) {
      values.append(reinterpret_cast<const char*>(value.data()), sizeof value);
    };
    for_each_attribute(mesh, [&](const auto& attribute) {
      if (!attribute.indices.empty()) add(attribute.at(corner, vertex));
    });
    for (const MorphTarget& target : mesh.morph_targets)
      if (!target.normal_offsets.empty() && !mesh.normals.indices.empty())
        add(target.normal_offsets[mesh.normals.indices[corner]]);
    const auto [entry, is_new] = known.emplace(std::pair(vertex, std::move(values)), vertex);
    if (origins[vertex].corner == kNoCorner) {
      origins[vertex].corner = corner;
    } else if (is_new) {
      entry->second = static_cast<std::uint32_t>(origins.size());
      origins.push_back({vertex, corner});
    }
    mesh.corners[corner] = entry->second;
  }
  return origins;
}

/// `values` has `width` entries for each vertex, or for each of `indices` if those are given.
template <class T>
void spread(std::vector<T>& values, const std::vector<Origin>& origins, const std::vector<std::uint32_t>& indices = {},
            std::size_t width = 1) {
  if (values.empty()) return;
  std::vector<T> result;
  result.reserve(origins.size() * width);
  for (const auto& [vertex, corner] : origins) {
    const std::size_t from = indices.empty() ? vertex : (corner == kNoCorner ? 0 : indices[corner]);
    result.insert(result.end(), values.begin() + from * width, values.begin() + (from + 1) * width);
  }
  values = std::move(result);
}

/// Returns whether the vertex has any weight.
bool make_legal(std::span<Influence> influences) {
  double total = 0;
  for (auto influence = influences.begin(); influence != influences.end(); ++influence) {
    if (!(influence->weight > 0) || !std::isfinite(influence->weight)) *influence = {};
    total += influence->weight;
    const auto same = std::find_if(influences.begin(), influence, [&](const Influence& other) {
      return other.slot == influence->slot && other.weight > 0;
    });
    if (same != influence) same->weight += std::exchange(*influence, {}).weight;
  }
  if (total == 0) return false;
  if (std::abs(total - 1) > 1.2e-7)
    for (Influence& influence : influences) influence.weight = static_cast<float>(influence.weight / total);
  // Engines that take only four should get the four that matter.
  if (influences.size() > 4) std::ranges::stable_sort(influences, std::greater{}, &Influence::weight);
  return true;
}

int make_influences_legal(Mesh& mesh) {
  const std::size_t width = (mesh.influences_per_vertex + 3) / 4 * 4;
  if (width == 0) return -1;
  std::vector<Influence> influences(mesh.positions.size() * width);
  int spare_slot = 0;
  for (const Influence& influence : mesh.influences) spare_slot = std::max(spare_slot, influence.slot + 1);
  bool has_loose = false;
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const std::span<Influence> own(&influences[vertex * width], width);
    std::ranges::copy(mesh.influences_of(vertex), own.begin());
    if (make_legal(own)) continue;
    own[0] = {spare_slot, 1};
    has_loose = true;
  }
  mesh.influences = std::move(influences);
  mesh.influences_per_vertex = static_cast<int>(width);
  return has_loose ? spare_slot : -1;
}

template <class T>
void zero_what_is_not_finite(std::vector<T>& values) {
  for (T& value : values)
    if (!value.allFinite()) value.setZero();
}

}  // namespace

void split_vertices(Mesh& mesh) {
  bool per_corner = false;
  for_each_attribute(mesh, [&](const auto& attribute) { per_corner = per_corner || !attribute.indices.empty(); });
  if (!per_corner) return;
  const std::vector<Origin> origins = split_corners(mesh);
  spread(mesh.positions, origins);
  spread(mesh.influences, origins, {}, mesh.influences_per_vertex);
  for (MorphTarget& target : mesh.morph_targets) {
    spread(target.offsets, origins);
    spread(target.normal_offsets, origins, mesh.normals.indices);
  }
  for_each_attribute(mesh,
                     [&](auto& attribute) { spread(attribute.values, origins, std::exchange(attribute.indices, {})); });
}

int make_values_legal(Mesh& mesh) {
  constexpr float kByteRounding = 0.0067f;  // Normals stored in bytes may be this far from unit length.
  for_each_attribute(mesh, [](auto& attribute) { zero_what_is_not_finite(attribute.values); });
  for (Vec3& normal : mesh.normals.values)
    if (const float length = normal.norm(); std::abs(length - 1) > kByteRounding)
      normal = length > 1e-12f ? Vec3(normal / length) : Vec3::UnitY();
  for (Vec4& colour : mesh.colours.values) colour = colour.cwiseMax(0).cwiseMin(1);
  for (Attribute<Vec2>& uvs : mesh.uv_sets) uvs.values.resize(mesh.positions.size(), Vec2::Zero());
  for (MorphTarget& target : mesh.morph_targets) {
    zero_what_is_not_finite(target.offsets);
    zero_what_is_not_finite(target.normal_offsets);
  }
  return make_influences_legal(mesh);
}

}  // namespace gambol::detail::gltf
