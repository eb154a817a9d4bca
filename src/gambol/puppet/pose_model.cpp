// The posed figure is a sum of real functions over the mesh, three for each transform, times complex coefficients t.
// With each cluster's rotation in r, its as-rigid-as-possible energy is t*At / 2 - Re(r*Kt). Everything but the
// handles' positions is eliminated here, so that a change in which handles are held costs only a small factorisation.

#include "gambol/puppet/pose_model.h"

#include <Eigen/Cholesky>

#include "gambol/puppet/detail/clusters.h"
#include "gambol/puppet/detail/kernel/model.h"
#include "gambol/puppet/detail/rehearsal.h"

namespace gambol::puppet {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::Vector2d;

constexpr int kMostClusters = 128;
constexpr int kRehearsals = 4;
constexpr float kCrushed = 0.33f;  // The share of its area under which a triangle is made stiffer.
constexpr float kStiffening = 7;
/// Each transform is itself drawn to a rotation, as if it moved this share of the area. That keeps it from being
/// extreme where its neighbours could cancel it.
constexpr double kOwnShare = 2e-3;
constexpr double kBoneStiffness = 2;  // Times that of the figure between a bone's ends.
constexpr float kLeash = 0.3f;        // Of a floppy handle's distance from the nearest other.

/// The rig about its centre, in units of its size.
struct Frame {
  Vec2 centre;
  float size;

  [[nodiscard]] Vector2d operator()(const Vec2& pixel) const { return (pixel - centre).cast<double>() / size; }
};

/// A triangle's part in the energy.
struct Patch {
  int cluster = 0;
  double stiffness = 1;
};

struct Energy {
  MatrixXd a;
  MatrixXd k;  ///< The real parts, a row for each cluster, above the imaginary ones.

  /// Adds a patch over which each of some functions has a constant gradient.
  void add(std::span<const std::pair<Index, Vector2d>> gradients, double area, int cluster) {
    for (const auto& [function, gradient] : gradients) {
      k(cluster, function) += area * gradient.x();
      k(k.rows() / 2 + cluster, function) -= area * gradient.y();
      for (const auto& [other, other_gradient] : gradients) a(other, function) += area * gradient.dot(other_gradient);
    }
  }
};

Energy assemble(const Rig& rig, const Frame& frame, const std::vector<Patch>& patches, int cluster_count) {
  const Index functions = 3 * std::ssize(rig.pivots);
  Energy energy{MatrixXd::Zero(functions, functions), MatrixXd::Zero(Index{2} * cluster_count, functions)};
  // The area that each transform moves in each cluster.
  MatrixXd shares = MatrixXd::Zero(cluster_count, std::ssize(rig.pivots));
  std::vector<std::pair<Index, Vector2d>> gradients;
  for (std::size_t index = 0; index < patches.size(); ++index) {
    const auto& triangle = rig.mesh.triangles[index];
    const auto at = [&](int corner) { return frame(rig.mesh.vertices[triangle[corner % 3]]); };
    const Vector2d u = at(1) - at(0), v = at(2) - at(0);
    const double area = std::max((u.x() * v.y() - u.y() * v.x()) / 2, 1e-16);
    gradients.clear();
    for (int corner = 0; corner < 3; ++corner) {
      const Vector2d opposite = at(corner + 2) - at(corner + 1),
                     hat = Vector2d(-opposite.y(), opposite.x()) / (2 * area);
      for (int entry = 0; entry < Rig::kInfluences; ++entry) {
        const auto [slot, weight] = rig.influences[triangle[corner] * Rig::kInfluences + entry];
        const Vector2d arm = at(corner) - frame(rig.pivots[slot]);
        const Index first = Index{3} * slot;
        auto found = std::ranges::find(gradients, first, &std::pair<Index, Vector2d>::first) - gradients.begin();
        if (found == std::ssize(gradients))
          for (int part = 0; part < 3; ++part) gradients.emplace_back(first + part, Vector2d::Zero());
        for (const double value : {arm.x(), arm.y(), 1.0}) gradients[found++].second += hat * (weight * value);
        shares(patches[index].cluster, slot) += area * weight / 3;
      }
    }
    energy.add(gradients, patches[index].stiffness * area, patches[index].cluster);
  }
  for (Index slot = 0; slot < shares.cols(); ++slot) {
    int cluster = 0;
    shares.col(slot).maxCoeff(&cluster);
    gradients = {{3 * slot, Vector2d::UnitX()}, {3 * slot + 1, Vector2d::UnitY()}};
    energy.add(gradients, kOwnShare * shares.col(slot).sum() + 1e-12, cluster);
  }
  return energy;
}

/// The coefficients from the handles' positions and then whatever those leave open. A handle gives its transform's
/// translation, and a bone's two ends all of its transform but what it does across the bone.
MatrixXd coefficients_from_unknowns(const Rig& rig, const Frame& frame) {
  const Index handles = std::ssize(rig.handles.points), bones = std::ssize(rig.handles.bones);
  const Index functions = 3 * std::ssize(rig.pivots);
  MatrixXd z = MatrixXd::Zero(functions, functions - 2 * bones);
  Index next = handles;
  for (Index slot = 0; slot < std::ssize(rig.pivots); ++slot) {
    if (slot < handles || slot >= handles + bones) {
      z(3 * slot, next++) = 1;
      z(3 * slot + 1, next++) = 1;
      z(3 * slot + 2, slot < handles ? slot : next++) = 1;
      continue;
    }
    const auto [from, to] = rig.handles.bones[slot - handles];
    const Vector2d along = frame(rig.handles.points[to].at) - frame(rig.handles.points[from].at);
    const Eigen::Vector3d progress(along.x() / along.squaredNorm(), along.y() / along.squaredNorm(), 0.5);
    z.block<3, 1>(3 * slot, to) = progress;
    z.block<3, 1>(3 * slot, from) = Eigen::Vector3d::UnitZ() - progress;
    z.block<2, 1>(3 * slot, next++) = Vector2d(-along.y(), along.x()).normalized();
  }
  return z;
}

kernel::Point point(const Vector2d& value) {
  const auto narrow = [](double part) { return std::abs(part) < 1e-14 ? 0 : static_cast<float>(part); };
  return {narrow(value.x()), narrow(value.y())};
}

void describe_handles(const Rig& rig, const Frame& frame, const MatrixXd& stiffness, kernel::Model& model) {
  const std::vector<Handle>& points = rig.handles.points;
  const Index count = std::ssize(points);
  for (Index index = 0; index < count; ++index) {
    const Handle& handle = points[index];
    float nearest = frame.size;
    for (const Handle& other : points)
      if (&other != &handle) nearest = std::min(nearest, (other.at - handle.at).norm());
    model.handles[index] = {point(frame(handle.at)), handle.pinned ? 1.0f : 0.0f, handle.floppy,
                            kLeash * nearest / frame.size};
  }
  Eigen::Map<Eigen::MatrixXf>(model.stiffness.data(), count, count) = stiffness.cast<float>();
  const MatrixXd give = MatrixXd(stiffness.array() + 1).llt().solve(MatrixXd::Identity(count, count));
  for (std::size_t index = 0; index < model.bones.size(); ++index) {
    const auto [from, to] = rig.handles.bones[index];
    const double stretch = std::max(give(from, from) + give(to, to) - 2 * give(from, to), 1e-9);
    model.bones[index] = {from, to, (points[to].at - points[from].at).norm() / frame.size,
                          static_cast<float>(kBoneStiffness / stretch)};
  }
}

std::string reduce(const Rig& rig, const Frame& frame, const std::vector<Patch>& patches) {
  const int handles = static_cast<int>(rig.handles.points.size()), pivots = static_cast<int>(rig.pivots.size());
  const int clusters = std::ranges::max(patches, {}, &Patch::cluster).cluster + 1;
  const Energy energy = assemble(rig, frame, patches, clusters);
  const MatrixXd z = coefficients_from_unknowns(rig, frame);
  const MatrixXd given = z.leftCols(handles), open = z.rightCols(z.cols() - handles);
  MatrixXd inner = open.transpose() * energy.a * open;
  inner.diagonal().array() += 1e-14;
  const MatrixXd response = open * inner.llt().solve(MatrixXd(open.transpose()));
  // t = p x + q r, where q = response K*.
  const MatrixXd p = given - response * (energy.a * given), q = response * energy.k.transpose();
  const MatrixXd kp = energy.k * p, kq = energy.k * q;

  kernel::Model model(handles, static_cast<int>(rig.handles.bones.size()), pivots, clusters);
  model.centre = {frame.centre.x(), frame.centre.y()};
  model.size = frame.size;
  describe_handles(rig, frame, p.transpose() * energy.a * p, model);
  for (int pivot = 0; pivot < pivots; ++pivot) model.pivots[pivot] = {rig.pivots[pivot].x(), rig.pivots[pivot].y()};
  for (int cluster = 0; cluster < clusters; ++cluster) {
    const int imaginary = clusters + cluster;
    for (int other = 0; other < clusters; ++other)
      model.turns.set(cluster, other,
                      point({kq(cluster, other) + kq(imaginary, clusters + other),
                             kq(imaginary, other) - kq(cluster, clusters + other)}));
    for (int handle = 0; handle < handles; ++handle) {
      model.turns.set(cluster, clusters + handle, point({kp(cluster, handle), kp(imaginary, handle)}));
      model.forces.set(handle, cluster, point({kp(cluster, handle), -kp(imaginary, handle)}));
    }
    for (int row = 0; row < 3 * pivots; ++row)
      model.transforms.set(row, cluster, point({q(row, cluster), -q(row, imaginary)}));
  }
  for (int row = 0; row < 3 * pivots; ++row)
    for (int handle = 0; handle < handles; ++handle)
      model.transforms.set(row, clusters + handle, point({p(row, handle), 0}));
  return model.bytes();
}

}  // namespace

std::string pose_model(const Rig& rig) {
  validate(rig);
  Eigen::AlignedBox2f box;
  for (const Vec2& vertex : rig.mesh.vertices) box.extend(vertex);
  const Frame frame{box.center(), box.sizes().maxCoeff()};
  const int block = kernel::Matrix::kBlock, pivots = static_cast<int>(rig.pivots.size());
  const std::vector<int> clusters = cluster_triangles(rig, std::clamp(2 * pivots / block * block, 32, kMostClusters));
  std::vector<Patch> patches(clusters.size());
  std::ranges::transform(clusters, patches.begin(), [](int cluster) { return Patch{cluster}; });
  // The energy is as happy to crush a few triangles in an armpit as to strain many, so those are made stiffer.
  for (int round = 0;; ++round) {
    std::string model = reduce(rig, frame, patches);
    if (round == kRehearsals) return model;
    const std::vector<float> kept = rehearse(rig, model);
    if (std::ranges::min(kept) > kCrushed) return model;
    for (std::size_t triangle = 0; triangle < kept.size(); ++triangle)
      patches[triangle].stiffness *= 1 + kStiffening * std::clamp(kCrushed - kept[triangle], 0.0f, 0.6f);
  }
}

}  // namespace gambol::puppet
