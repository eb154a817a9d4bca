// A pivot's transform may shear, which no single joint can. Any 2 by 2 matrix is a turn, a stretch along the axes and
// another turn, so each pivot is two nodes: one that moves, turns and stretches, and below it a joint that turns.

#include <fmt/format.h>

#include "gambol/draw/picture_file.h"
#include "gambol/puppet/detail/film/shooting.h"

namespace gambol::puppet {
namespace {

constexpr int kTextureSide = 2048;
constexpr float kThickness = 0.002f;  // Metres from the back triangle to the front one.

/// From the photo's pixels to metres, with y up.
struct Standing {
  Vec2 feet;
  float metres;

  [[nodiscard]] Vec3 operator()(const Vec2& at) const {
    return {(at.x() - feet.x()) * metres, (feet.y() - at.y()) * metres, 0};
  }
};

struct Factors {
  float outer = 0;
  Vec2 stretch = Vec2::Ones();
  float inner = 0;
};

/// Of the many ways to factor `matrix`, the one nearest to `last`, so that keys can be interpolated.
Factors factored(const Eigen::Matrix2f& matrix, const Factors& last) {
  const Vec2 turning(matrix(0, 0) + matrix(1, 1), matrix(1, 0) - matrix(0, 1));
  const Vec2 mirroring(matrix(0, 0) - matrix(1, 1), matrix(1, 0) + matrix(0, 1));
  const float last_sum = last.outer + last.inner;
  const float sum = last_sum + wrap_angle(std::atan2(turning.y(), turning.x()) - last_sum);
  // The inner turn sets the axes of the stretch. A quarter more only swaps them, and with no stretch it is free.
  const float change = mirroring.norm() < 1e-5f ? 0 : (sum - std::atan2(mirroring.y(), mirroring.x())) / 2 - last.inner;
  int quarters = 0;
  const float inner = last.inner + std::remquo(change, kPi / 2, &quarters);
  const float uneven = quarters % 2 == 0 ? mirroring.norm() : -mirroring.norm();
  return {sum - inner, Vec2(turning.norm() + uneven, turning.norm() - uneven) / 2, inner};
}

std::string pivot_name(const Handles& handles, std::size_t pivot) {
  const auto handle = [&](std::size_t index) {
    return handles.points[index].name.empty() ? fmt::format("handle{}", index) : handles.points[index].name;
  };
  if (pivot < handles.points.size()) return handle(pivot);
  const std::size_t bone = pivot - handles.points.size();
  if (bone >= handles.bones.size()) return fmt::format("soft{}", bone - handles.bones.size());
  return handle(handles.bones[bone].from) + "_to_" + handle(handles.bones[bone].to);
}

/// Engines filter colour apart from alpha, so clear texels take the colour of the figure's nearest edge.
std::string texture_of(const cv::Mat4b& figure) {
  cv::Mat4b texture =
      film::straightened(cut::resized(film::premultiplied(figure), cut::fitted(figure.size(), kTextureSide)));
  const cut::Mask clear = cut::alpha_of(texture) < 16;
  cv::Mat1f distance;
  cv::Mat1i nearest;
  cv::distanceTransform(clear, distance, nearest, cv::DIST_L2, 3, cv::DIST_LABEL_PIXEL);
  std::vector<cv::Vec4b> colours(texture.total() + 1);
  for (int pixel = 0; pixel < texture.size().area(); ++pixel)
    if (clear(pixel) == 0) colours[nearest(pixel)] = texture(pixel);
  Picture picture(texture.cols, texture.rows);
  for (int pixel = 0; pixel < texture.size().area(); ++pixel) {
    const cv::Vec4b& colour = colours[nearest(pixel)];
    picture.pixels()[pixel] = {colour[0], colour[1], colour[2], texture(pixel)[3]};
  }
  return encode_png(picture);
}

Mesh standing_mesh(const Puppet& puppet, const Standing& standing) {
  const Rig& rig = *puppet.rig;
  const Vec2 corner(puppet.cutout.left, puppet.cutout.top),
      size(puppet.cutout.figure.width(), puppet.cutout.figure.height());
  Mesh mesh{.name = "drawing", .influences_per_vertex = Rig::kInfluences, .influences = rig.influences};
  mesh.uv_sets.resize(1);
  for (const Vec2& vertex : rig.mesh.vertices) {
    mesh.positions.push_back(standing(vertex));
    // Kept off the texture's border, or a sampler that repeats would show the opposite side.
    mesh.uv_sets[0].values.emplace_back((vertex - corner).cwiseQuotient(size).cwiseMax(5e-4f).cwiseMin(1 - 5e-4f));
  }
  mesh.normals.values.assign(mesh.positions.size(), Vec3::UnitZ());
  // Triangles stay listed from back to front for blending, and rise for engines that test depth.
  for (std::size_t triangle = 0; triangle < rig.mesh.triangles.size(); ++triangle) {
    const auto [a, b, c] = rig.mesh.triangles[triangle];
    const std::array corners = {static_cast<std::uint32_t>(a), static_cast<std::uint32_t>(c),
                                static_cast<std::uint32_t>(b)};
    mesh.add_face(corners, 0);
    for (const std::uint32_t vertex : corners)
      mesh.positions[vertex].z() = kThickness * triangle / rig.mesh.triangles.size();
  }
  return mesh;
}

Clip clip_of(const Rig& rig, const Take& take, const Standing& standing, const ExportOptions& options,
             const Monitor& monitor) {
  const film::Timing timing(take, options, 30);
  struct Keys {
    std::vector<Vec3> places, stretches;
    std::vector<Quat> outer, inner;
    Factors last;
  };
  std::vector<Keys> keys(rig.pivots.size());
  Performer performer(rig, take);
  const Eigen::DiagonalMatrix<float, 2> y_up(1, -1);
  for (int frame = 0; frame <= timing.frames; ++frame) {
    monitor.progress("Posing", static_cast<double>(frame) / timing.frames);
    const Posture posture = performer.at(timing.time(frame));
    for (std::size_t pivot = 0; pivot < keys.size(); ++pivot) {
      auto& [places, stretches, outer, inner, last] = keys[pivot];
      last = factored(y_up * posture.transforms[pivot].linear() * y_up, last);
      places.push_back(standing(posture.transforms[pivot] * rig.pivots[pivot]));
      stretches.emplace_back(last.stretch.x(), last.stretch.y(), 1);
      outer.push_back(rotation_about(Vec3::UnitZ(), last.outer));
      inner.push_back(rotation_about(Vec3::UnitZ(), last.inner));
    }
  }
  Clip clip{take.name.empty() ? "take" : take.name, timing.fps, std::vector<Track>(1)};
  for (Keys& each : keys) {
    clip.tracks.push_back({Curve<Vec3>::sampled(0, timing.fps, std::move(each.places)),
                           Curve<Quat>::sampled(0, timing.fps, std::move(each.outer)),
                           Curve<Vec3>::sampled(0, timing.fps, std::move(each.stretches))});
    clip.tracks.push_back({.rotation = Curve<Quat>::sampled(0, timing.fps, std::move(each.inner))});
  }
  return clip;
}

}  // namespace

Character to_character(const Puppet& puppet, const ExportOptions& options, const Monitor& monitor) {
  validate(puppet);
  if (!puppet.rig) throw Error("the puppet has no rig", "give it handles");
  const Rig& rig = *puppet.rig;
  Eigen::AlignedBox2f bounds;
  for (const Vec2& vertex : rig.mesh.vertices) bounds.extend(vertex);
  const Standing standing{{bounds.center().x(), bounds.max().y()}, 1 / std::max(bounds.sizes().y(), 1.0f)};

  Character character;
  std::vector<Joint> joints = {{"puppet"}};
  Skin& skin = character.skins.emplace_back(Skin{"puppet"});
  for (std::size_t pivot = 0; pivot < rig.pivots.size(); ++pivot) {
    const std::string name = pivot_name(rig.handles, pivot);
    const int outer = static_cast<int>(joints.size());
    joints.push_back({name + "_stretch", 0, {standing(rig.pivots[pivot])}});
    joints.push_back({name, outer});
    skin.joints.push_back(outer + 1);
    skin.inverse_binds.emplace_back(Eigen::Translation3f(-standing(rig.pivots[pivot])));
  }
  character.parts = {{static_cast<int>(joints.size()), 0, 0}};
  joints.push_back({"drawing"});
  character.skeleton = Skeleton(std::move(joints));
  character.meshes = {standing_mesh(puppet, standing)};
  character.images = {{"drawing", "image/png", texture_of(film::Artwork(puppet, options.whiten).figure)}};
  character.materials = {
      {.name = "drawing", .alpha_mode = AlphaMode::Blend, .double_sided = true, .base_colour_texture = {0}}};
  for (const Take& take : options.take.empty() ? std::span(puppet.takes) : std::span(&puppet.take(options.take), 1))
    character.clips.push_back(clip_of(rig, take, standing, options, monitor));
  return character;
}

}  // namespace gambol::puppet
