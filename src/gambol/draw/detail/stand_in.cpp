#include "gambol/draw/detail/stand_in.h"

#include <meshoptimizer.h>

#include <map>
#include <numeric>

#include "gambol/draw/detail/bone.h"
#include "gambol/rig/skinning.h"

namespace gambol::detail {
namespace {

/// A mesh in the world at rest, whose vertices each follow the joint that is their slot.
Character rigidly_skinned(const Skeleton& skeleton, Mesh mesh) {
  Skin skin{.joints = std::vector<int>(skeleton.size()),
            .inverse_binds = world_matrices(skeleton, skeleton.rest_pose())};
  std::iota(skin.joints.begin(), skin.joints.end(), 0);
  for (Affine& bind : skin.inverse_binds) bind = bind.inverse();
  mesh.influences_per_vertex = 1;
  return {.skeleton = skeleton, .meshes = {std::move(mesh)}, .skins = {std::move(skin)}, .parts = {{.skin = 0}}};
}

void add_vertex(Mesh& mesh, const Vec3& position, const Vec3& colour, int joint) {
  mesh.positions.push_back(position);
  mesh.colours.values.emplace_back(colour.homogeneous());
  mesh.influences.push_back({joint, 1});
}

Vec3 colour_of(const Model& model, const Model::Facet& facet) {
  constexpr float kBlur = 1e-4f;  // Of a texture's area.
  const Mesh& mesh = *model.mesh;
  Vec4 colour = mesh.colours.empty() ? Vec4::Ones() : mesh.colours.at(facet.corners[0], facet.vertices[0]);
  if (facet.paint < 0) return colour.head<3>() * (mesh.colours.empty() ? 0.55f : 1);
  const Paint& paint = model.paints[facet.paint];
  const int set = paint.material.base_colour_texture.uv_set;
  if (paint.base_colour != nullptr && set >= 0 && set < std::ssize(mesh.uv_sets) && !mesh.uv_sets[set].empty()) {
    Vec2 uv = Vec2::Zero();
    for (int corner = 0; corner < 3; ++corner)
      uv += mesh.uv_sets[set].at(facet.corners[corner], facet.vertices[corner]) / 3;
    colour = colour.cwiseProduct(Vec4(paint.base_colour->sample(uv.x(), uv.y(), kBlur).data()));
  }
  return colour.cwiseProduct(paint.material.base_colour).head<3>();
}

int heaviest_joint(const Character& character, const Part& part, std::uint32_t vertex) {
  const Mesh& mesh = character.meshes[part.mesh];
  if (part.skin < 0 || mesh.influences_per_vertex == 0) return part.joint;
  const Influence heaviest = std::ranges::max(mesh.influences_of(vertex), {}, &Influence::weight);
  return heaviest.weight > 0 ? character.skins[part.skin].joints[heaviest.slot] : part.joint;
}

/// All parts as one mesh of triangles, with no seams.
Mesh welded(const Character& character, const Wardrobe& wardrobe) {
  const std::vector<Affine> world = world_matrices(character.skeleton, character.skeleton.rest_pose());
  Mesh all;
  for (const Part& part : character.parts) {
    const Model& model = wardrobe.models[part.mesh];
    const std::vector<Vec3> positions = deform(character, part, world, morph_weights(character, part, nullptr, 0));
    std::map<std::array<long, 3>, std::uint32_t> known;
    for (const Model::Facet& facet : model.facets)
      for (const std::uint32_t vertex : facet.vertices) {
        const Vec3 place = 1e5f * positions[vertex];
        const auto [entry, is_new] = known.emplace(
            std::array{std::lround(place.x()), std::lround(place.y()), std::lround(place.z())}, all.positions.size());
        if (is_new)
          add_vertex(all, positions[vertex], colour_of(model, facet), heaviest_joint(character, part, vertex));
        all.corners.push_back(entry->second);
      }
  }
  return all;
}

/// Gives each vertex of `plain` the mean colour of the surface of `all` that is nearest to it, so that a small dark
/// detail does not spread over the large triangles round it.
void share_colours(const Mesh& all, Mesh& plain) {
  constexpr std::size_t kMostLooks = 4000;
  std::vector<Vec4> sums(plain.positions.size(), Vec4::Zero());
  const std::size_t step = 3 * (1 + all.corners.size() / 3 / kMostLooks);
  for (std::size_t corner = 0; corner < all.corners.size() && !sums.empty(); corner += step) {
    const auto at = [&](int offset) { return all.positions[all.corners[corner + offset]]; };
    const Vec3 middle = (at(0) + at(1) + at(2)) / 3;
    const auto nearest =
        std::ranges::min_element(plain.positions, {}, [&](const Vec3& one) { return (one - middle).squaredNorm(); });
    sums[nearest - plain.positions.begin()] +=
        all.colours.values[all.corners[corner]] * (at(1) - at(0)).cross(at(2) - at(0)).norm();
  }
  for (std::size_t vertex = 0; vertex < sums.size(); ++vertex)
    if (sums[vertex].w() > 0) plain.colours.values[vertex] = sums[vertex] / sums[vertex].w();
}

}  // namespace

Character in_bones(const Figure& figure, float stature) {
  const Skeleton& skeleton = figure.skeleton;
  const std::vector<Affine> world = world_matrices(skeleton, skeleton.rest_pose());
  Mesh mesh;
  const auto add = [&](const Surface& club, int joint) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (const Vec3& position : club.positions) add_vertex(mesh, position, club.colour, joint);
    for (const Model::Facet& facet : club.model->facets)
      mesh.add_face(std::array{first + facet.vertices[0], first + facet.vertices[1], first + facet.vertices[2]});
  };
  for (int joint = figure.body.hips; joint < skeleton.size(); ++joint) {
    if (!skeleton.is_below(joint, figure.body.hips)) continue;
    int side = -1;
    for (const int own : {kLeft, kRight})
      for (const int limb : {figure.body.legs[own].upper, figure.body.arms[own].upper})
        if (limb >= 0 && skeleton.is_below(joint, limb)) side = own;
    const Vec3 from = world[joint].translation();
    for (const int child : skeleton.children(joint))
      add(bone_surface(from, world[child].translation(),
                       club_radius((world[child].translation() - from).norm(), stature), side),
          joint);
    if (!skeleton.children(joint).empty()) continue;
    const Vec3 tip = world[joint] * skeleton[joint].tip.value_or(Vec3::Zero());
    add(bone_surface(from, tip, club_radius((tip - from).norm(), stature), side), joint);
    if (joint == figure.body.head)
      add(bone_surface((from + tip) / 2, (from + tip) / 2, kHeadRadius * stature, side), joint);
  }
  return rigidly_skinned(skeleton, std::move(mesh));
}

Character simplified(const Character& character, const Wardrobe& wardrobe, float error) {
  Mesh all = welded(character, wardrobe);
  // Flat triangles cut the corners of round limbs, and the thinnest would vanish. So the figure is fattened first.
  all.faces.reserve(all.corners.size() / 3);
  for (std::uint32_t corner = 0; corner < all.corners.size(); corner += 3) all.faces.push_back({corner});
  const std::vector<Vec3> normals = vertex_normals(all, all.positions);
  for (std::size_t vertex = 0; vertex < normals.size(); ++vertex)
    all.positions[vertex] += 0.7f * error * normals[vertex];
  std::vector<std::uint32_t> corners(all.corners.size());
  if (!corners.empty()) {
    const float* positions = all.positions[0].data();
    corners.resize(meshopt_simplify(
        corners.data(), all.corners.data(), all.corners.size(), positions, all.positions.size(), sizeof(Vec3), 0,
        error / meshopt_simplifyScale(positions, all.positions.size(), sizeof(Vec3)), 0, nullptr));
  }
  Mesh plain;
  std::map<std::uint32_t, std::uint32_t> kept;
  for (std::uint32_t& vertex : corners) {
    const auto [entry, is_new] = kept.emplace(vertex, plain.positions.size());
    if (is_new)
      add_vertex(plain, all.positions[vertex], all.colours.values[vertex].head<3>(), all.influences[vertex].slot);
    vertex = entry->second;
  }
  for (std::size_t corner = 0; corner < corners.size(); corner += 3)
    plain.add_face(std::span(corners).subspan(corner, 3));
  share_colours(all, plain);
  plain.normals.values = vertex_normals(plain, plain.positions);
  return rigidly_skinned(character.skeleton, std::move(plain));
}

}  // namespace gambol::detail
