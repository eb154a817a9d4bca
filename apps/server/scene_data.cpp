#include "server/scene_data.h"

#include <map>
#include <utility>

#include "gambol/rig/skinning.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol::server {
namespace {

constexpr int kDrawnInfluences = 4;
constexpr int kMostMatrices = 1'500'000;  // 72 MB.

using PageMatrix = Eigen::Matrix<float, 3, 4>;

/// A GPU wants one normal and UV a vertex, so a vertex on a seam is drawn as several.
struct DrawnMesh {
  std::vector<std::uint32_t> vertices;  ///< The mesh's own vertex, for each drawn one.
  std::vector<std::uint32_t> corners;   ///< A corner at which each is used.
  std::vector<std::uint32_t> triangles;
  Json groups = Json::array();
};

DrawnMesh split_at_seams(const Mesh& mesh) {
  std::vector<Triangle> triangles = triangulate(mesh);
  const auto material_of = [&](const Triangle& triangle) { return mesh.faces[triangle.face].material; };
  std::ranges::stable_sort(triangles, {}, material_of);
  const auto pick = [](const auto& attribute, std::uint32_t corner) {
    return attribute.indices.empty() ? 0 : attribute.indices[corner];
  };
  DrawnMesh drawn;
  std::map<std::array<std::uint32_t, 4>, std::uint32_t> numbers;
  std::map<int, std::size_t> counts;
  for (const Triangle& triangle : triangles) {
    counts[material_of(triangle)] += 3;
    for (const std::uint32_t corner : triangle.corners) {
      const std::array key = {mesh.corners[corner], pick(mesh.normals, corner), pick(mesh.colours, corner),
                              mesh.uv_sets.empty() ? 0 : pick(mesh.uv_sets[0], corner)};
      const auto [entry, is_new] = numbers.try_emplace(key, drawn.vertices.size());
      if (is_new) {
        drawn.vertices.push_back(mesh.corners[corner]);
        drawn.corners.push_back(corner);
      }
      drawn.triangles.push_back(entry->second);
    }
  }
  for (const auto& [material, count] : counts) drawn.groups.push_back({{"material", material}, {"count", count}});
  return drawn;
}

template <class T>
std::vector<T> on_drawn(const DrawnMesh& drawn, const Attribute<T>& attribute) {
  std::vector<T> values;
  if (attribute.empty()) return values;
  for (std::size_t at = 0; at < drawn.vertices.size(); ++at)
    values.push_back(attribute.at(drawn.corners[at], drawn.vertices[at]));
  return values;
}

void add_influences(PacketWriter& packet, const Mesh& mesh, const DrawnMesh& drawn, Json& result) {
  std::vector<std::uint16_t> slots;
  std::vector<float> weights;
  std::vector<Influence> heaviest;
  for (const std::uint32_t vertex : mesh.influences.empty() ? std::vector<std::uint32_t>() : drawn.vertices) {
    heaviest.assign(mesh.influences_of(vertex).begin(), mesh.influences_of(vertex).end());
    std::ranges::sort(heaviest, std::greater(), &Influence::weight);
    heaviest.resize(kDrawnInfluences);
    float sum = 0;
    for (const Influence& influence : heaviest) sum += influence.weight;
    for (const Influence& influence : heaviest) {
      slots.push_back(static_cast<std::uint16_t>(influence.slot));
      weights.push_back(sum > 0 ? influence.weight / sum : 0);
    }
  }
  result["slots"] = packet.add(slots);
  result["weights"] = packet.add(weights);
}

Json mesh_json(PacketWriter& packet, const Mesh& mesh) {
  const DrawnMesh drawn = split_at_seams(mesh);
  Json result = {{"name", mesh.name}, {"vertexCount", mesh.positions.size()}, {"groups", drawn.groups}};
  result["vertices"] = packet.add(drawn.vertices);
  result["triangles"] = packet.add(drawn.triangles);
  result["positions"] = packet.add(on_drawn<Vec3>(drawn, {mesh.positions}));
  result["normals"] = packet.add(mesh.normals.empty() ? on_drawn<Vec3>(drawn, {vertex_normals(mesh, mesh.positions)})
                                                      : on_drawn(drawn, mesh.normals));
  result["uvs"] = packet.add(mesh.uv_sets.empty() ? std::vector<Vec2>() : on_drawn(drawn, mesh.uv_sets[0]));
  result["colours"] = packet.add(on_drawn(drawn, mesh.colours));
  add_influences(packet, mesh, drawn, result);
  result["morphs"] = Json::array();
  for (const MorphTarget& target : mesh.morph_targets) {
    Json& morph = result["morphs"].emplace_back();
    morph["name"] = target.name;
    morph["offsets"] = packet.add(on_drawn<Vec3>(drawn, {target.offsets}));
  }
  return result;
}

Json material_json(const Material& material) {
  Json result = {{"metallic", material.metallic},
                 {"roughness", material.roughness},
                 {"image", material.base_colour_texture.image},
                 {"blended", material.alpha_mode == AlphaMode::Blend},
                 {"cutoff", material.alpha_mode == AlphaMode::Mask ? material.alpha_cutoff : 0}};
  result["colour"] = point_json(material.base_colour.head<3>());
  result["opacity"] = material.base_colour.w();
  return result;
}

std::vector<float> matrix_numbers(std::span<const Affine> matrices) {
  std::vector<float> numbers;
  for (const Affine& matrix : matrices) append_matrix(matrix, numbers);
  return numbers;
}

}  // namespace

void append_matrix(const Affine& matrix, std::vector<float>& numbers) {
  const PageMatrix rows = matrix.affine();
  numbers.insert(numbers.end(), rows.data(), rows.data() + rows.size());
}

Json rig_json(PacketWriter& packet, const Character& character) {
  const Skeleton& skeleton = character.skeleton;
  Json rig;
  for (const char* list : {"joints", "meshes", "skins", "parts", "materials", "images"}) rig[list] = Json::array();
  for (const Joint& joint : skeleton.joints()) {
    rig["joints"].push_back({{"name", joint.name}, {"parent", joint.parent}});
    if (joint.tip) rig["joints"].back()["tip"] = point_json(*joint.tip);
  }
  rig["rest"] = packet.add(matrix_numbers(world_matrices(skeleton, skeleton.rest_pose())));
  for (const Mesh& mesh : character.meshes) rig["meshes"].push_back(mesh_json(packet, mesh));
  for (const Skin& skin : character.skins) {
    Json& entry = rig["skins"].emplace_back();
    entry["joints"] = skin.joints;
    entry["inverseBinds"] = packet.add(matrix_numbers(skin.inverse_binds));
  }
  for (const Part& part : character.parts) {
    rig["parts"].push_back({{"joint", part.joint}, {"mesh", part.mesh}, {"skin", part.skin}});
    rig["parts"].back()["weights"] = morph_weights(character, part, nullptr, 0);
  }
  std::vector<bool> shown(character.images.size());
  for (const Material& material : character.materials) {
    rig["materials"].push_back(material_json(material));
    if (material.base_colour_texture.image >= 0) shown[material.base_colour_texture.image] = true;
  }
  for (std::size_t image = 0; image < shown.size(); ++image)
    rig["images"].push_back(packet.add_bytes(shown[image] ? std::string_view(character.images[image].bytes) : ""));
  return rig;
}

Json motion_json(PacketWriter& packet, const Skeleton& skeleton, double start, double fps, int count,
                 const std::function<void(double time, std::span<Transform> pose)>& pose_at) {
  constexpr std::size_t kEach = PageMatrix::SizeAtCompileTime;
  std::vector<float> numbers(kEach * skeleton.size() * count);
  const Pose rest = skeleton.rest_pose();
  detail::for_each_in_parallel(count, [&](std::size_t frame) {
    Pose pose = rest;
    pose_at(start + static_cast<double>(frame) / fps, pose);
    float* next = numbers.data() + kEach * frame * skeleton.size();
    for (const Affine& matrix : world_matrices(skeleton, pose))
      PageMatrix::Map(std::exchange(next, next + kEach)) = matrix.affine();
  });
  Json motion = {{"start", start}, {"fps", fps}, {"frames", count}};
  motion["matrices"] = packet.add(numbers);
  return motion;
}

Json motion_json(PacketWriter& packet, const Character& character, const Clip& clip, int most_frames) {
  const double start = clip.start(), duration = clip.duration();
  const int most = std::max(2, std::min(most_frames, kMostMatrices / std::max(1, character.skeleton.size())));
  const int steps = duration > 0 ? static_cast<int>(std::clamp(std::round(duration * clip.fps), 1.0, most - 1.0)) : 0;
  const double fps = steps > 0 ? steps / duration : clip.fps;
  Json motion =
      motion_json(packet, character.skeleton, start, fps, steps + 1,
                  [&](double time, std::span<Transform> pose) { sample_pose(character.skeleton, clip, time, pose); });
  std::vector<float> weights;
  for (int frame = 0; frame <= steps; ++frame)
    for (const Part& part : character.parts)
      for (const float weight : morph_weights(character, part, &clip, start + frame / fps)) weights.push_back(weight);
  motion["weights"] = packet.add(weights);
  return motion;
}

Json clip_json(const Clip& clip) {
  Json result = {{"name", clip.name}, {"from", clip.start()}, {"to", clip.end()}, {"fps", clip.fps}};
  result["labels"] = Json::array();
  for (const Label& label : clip.labels) {
    result["labels"].push_back({{"name", label.name}, {"from", label.from}, {"to", label.to}});
    if (label.peak) result["labels"].back()["peak"] = *label.peak;
  }
  return result;
}

}  // namespace gambol::server
