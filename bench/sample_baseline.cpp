#include "bench/sample_baseline.h"

namespace gambol::bench {

[[gnu::flatten]] void plain_sample(const PlainClip& clip, float time, PlainPose& pose) {
  const float place = std::max(time * clip.fps, 0.0f);
  const int joints = clip.joints, frame = std::min(static_cast<int>(place), clip.frames - 2);
  const float fraction = std::min(place - static_cast<float>(frame), 1.0f);
  const Quat* rotations = &clip.rotations[static_cast<std::size_t>(frame) * joints];
  const Vec3* translations = &clip.translations[static_cast<std::size_t>(frame) * joints];
  Quat* __restrict rotation = pose.rotations.data();
  Vec3* __restrict translation = pose.translations.data();
  for (int joint = 0; joint < joints; ++joint)
    rotation[joint] = nlerp(rotations[joint], rotations[joints + joint], fraction);
  for (int joint = 0; joint < joints; ++joint)
    translation[joint] = translations[joint] + (translations[joints + joint] - translations[joint]) * fraction;
}

[[gnu::flatten]] void plain_crowd(std::span<const PlainAgent> agents, std::span<const int> parents,
                                  std::array<PlainPose, 2>& scratch, std::span<Affine> matrices) {
  auto& [first, second] = scratch;
  Affine* world = matrices.data();
  for (const PlainAgent& agent : agents) {
    plain_sample(*agent.clips[0], agent.times[0], first);
    plain_sample(*agent.clips[1], agent.times[1], second);
    for (std::size_t joint = 0; joint < parents.size(); ++joint) {
      first.rotations[joint] = nlerp(first.rotations[joint], second.rotations[joint], agent.blend);
      first.translations[joint] += (second.translations[joint] - first.translations[joint]) * agent.blend;
    }
    for (std::size_t joint = 0; joint < parents.size(); ++joint) {
      const Affine local = Eigen::Translation3f(first.translations[joint]) * first.rotations[joint];
      // As whole 4 by 4 matrices, which Eigen vectorises.
      if (parents[joint] < 0)
        world[joint] = local;
      else
        world[joint].matrix().noalias() = world[parents[joint]].matrix() * local.matrix();
    }
    world += parents.size();
  }
}

[[gnu::flatten]] void plain_skin(PlainMesh& mesh, std::span<const Affine> world,
                                 std::span<std::array<Vec3, 2>> skinned) {
  for (std::size_t slot = 0; slot < mesh.joints.size(); ++slot)
    mesh.palette[slot].matrix().noalias() = world[mesh.joints[slot]].matrix() * mesh.inverse_binds[slot].matrix();
  const Affine* palette = mesh.palette.data();
  std::array<Vec3, 2>* out = skinned.data();
  for (const PlainVertex& vertex : mesh.vertices) {
    const auto term = [&](int index) { return palette[vertex.slots[index]].matrix() * vertex.weights[index]; };
    const Eigen::Matrix4f sum = term(0) + term(1) + term(2) + term(3);
    const Vec3 &p = vertex.position, &n = vertex.normal;
    const Vec4 position = sum.col(0) * p.x() + sum.col(1) * p.y() + sum.col(2) * p.z() + sum.col(3);
    const Vec4 normal = sum.col(0) * n.x() + sum.col(1) * n.y() + sum.col(2) * n.z();
    *out++ = {position.head<3>(), normal.head<3>()};
  }
}

}  // namespace gambol::bench
