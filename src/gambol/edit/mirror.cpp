#include "gambol/edit/mirror.h"

namespace gambol {
namespace {

Vec3 reflected(const Vec3& point) { return {-point.x(), point.y(), point.z()}; }
Quat reflected(const Quat& rotation) { return {rotation.w(), rotation.x(), -rotation.y(), -rotation.z()}; }

/// The rest pose's world rotations, turned so that left is +X, if the figure is symmetric in it.
std::optional<std::vector<Quat>> symmetric_rest(const Figure& figure, const std::vector<int>& twins) {
  const Pose world = to_world(figure.skeleton, figure.skeleton.rest_pose());
  const Vec3 &left = world[figure.body.legs[kLeft].upper].translation,
             &right = world[figure.body.legs[kRight].upper].translation;
  Quat squared = rotation_between(left - right, Vec3::UnitX());
  // A measured skeleton's hips are a little askew, where its axes are not.
  for (int axis = 0; axis < 3; ++axis)
    if (std::abs((left - right).normalized()[axis]) > 0.97f)
      squared = rotation_between(Vec3::Unit(axis) * (left - right)[axis], Vec3::UnitX());
  const auto at = [&](int joint) -> Vec3 { return squared * (world[joint].translation - (left + right) / 2); };
  for (const int joint : landmark_joints(figure.body))
    if ((reflected(at(twins[joint])) - at(joint)).norm() > 0.2f * figure.size) return std::nullopt;
  std::vector<Quat> rotations;
  for (const Transform& joint : world) rotations.push_back(squared * joint.rotation);
  return rotations;
}

/// Each joint's mean world rotation with the heading taken out.
std::vector<Quat> mean_rotations(const Figure& figure, const Frames& frames) {
  std::vector<Vec4> sums(figure.skeleton.size(), Vec4::Zero());
  for (int frame = 0; frame < frames.size(); frame += 1 + frames.size() / 2000) {
    const Quat back = heading_rotation(-facing(figure.skeleton, figure.body, frames[frame]));
    const Pose world = to_world(figure.skeleton, frames[frame]);
    for (std::size_t joint = 0; joint < sums.size(); ++joint) {
      const Vec4 rotation = (back * world[joint].rotation).coeffs();
      sums[joint] += sums[joint].dot(rotation) < 0 ? Vec4(-rotation) : rotation;
    }
  }
  std::vector<Quat> means(sums.size());
  std::ranges::transform(sums, means.begin(), [](const Vec4& sum) { return Quat(sum).normalized(); });
  return means;
}

/// Riggers mirror a joint by flipping axes, so an estimate near such a flip is that flip.
Quat snapped(const Quat& estimate) {
  int nearest = 0;
  if (estimate.coeffs().cwiseAbs().maxCoeff(&nearest) < std::cos(radians(35) / 2)) return estimate;
  return Quat(Vec4(Vec4::Unit(nearest)));
}

}  // namespace

Mirror::Mirror(const Figure& figure, const Frames& typical)
    : figure_(figure), twins_(mirror_joints(figure.skeleton, figure.body)) {
  const Skeleton& skeleton = figure.skeleton;
  const auto rest = symmetric_rest(figure, twins_);
  const std::vector<Quat> reference = rest ? *rest : mean_rotations(figure, typical);
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    Quat correction = reflected(reference[twins_[joint]]).conjugate() * reference[joint];
    if (!rest) correction = snapped(correction);
    // Measured bones point a little differently on the two sides: aim each where its twin's reflection points.
    if (const auto children = skeleton.children(joint);
        children.size() == 1 && skeleton.is_below(joint, figure.body.hips)) {
      const Vec3 own = correction * skeleton[children[0]].rest.translation;
      const Vec3 wanted = reflected(skeleton[twins_[children[0]]].rest.translation);
      if (own.normalized().dot(wanted.normalized()) > 0.8f) correction = rotation_between(own, wanted) * correction;
    }
    corrections_.push_back(correction);
  }
}

Frames Mirror::operator()(const Frames& frames) const {
  const Skeleton& skeleton = figure_.skeleton;
  Frames result = frames;
  Pose source(skeleton.size()), world(skeleton.size());
  for (int frame = 0; frame < frames.size(); ++frame) {
    to_world(skeleton, frames[frame], source);
    for (int joint = 0; joint < skeleton.size(); ++joint) {
      const int above = skeleton.parent(joint), twin = twins_[joint];
      const Transform parent = above < 0 ? Transform() : world[above];
      Transform& local = result[frame][joint];
      const Vec3 slid = frames[frame][twin].translation - skeleton[twin].rest.translation;
      local.rotation =
          (parent.rotation.conjugate() * reflected(source[twin].rotation) * corrections_[joint]).normalized();
      local.scale = frames[frame][twin].scale;
      if (above < 0 || skeleton.is_below(figure_.body.hips, joint))
        local.translation = parent.inverse() * reflected(source[twin].translation);
      else
        local.translation = skeleton[joint].rest.translation + corrections_[above].conjugate() * reflected(slid);
      world[joint] = parent * local;
    }
  }
  return result;
}

}  // namespace gambol
