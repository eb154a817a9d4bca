#include "gambol/correct/detail/sculpt_offsets.h"

#include <fmt/core.h>

#include "gambol/core/error.h"
#include "gambol/correct/detail/geometry.h"
#include "gambol/edit/detail/signal.h"

namespace gambol::detail {
namespace {

/// Offsets below this share of the longest are dropped.
constexpr float kFaint = 0.002f;

std::vector<float> gaps_between(std::span<const Vec3> from, const Affine& map, std::span<const Vec3> to) {
  std::vector<float> gaps(from.size());
  for (std::size_t vertex = 0; vertex < gaps.size(); ++vertex) gaps[vertex] = (map * from[vertex] - to[vertex]).norm();
  return gaps;
}

/// The scale, turn and move that best take `from` to `to`, over the vertices whose gap is at most `limit`.
Affine fit_similarity(std::span<const Vec3> from, std::span<const Vec3> to, const std::vector<float>& gaps,
                      float limit) {
  Eigen::Vector3d from_centre = Eigen::Vector3d::Zero(), to_centre = from_centre;
  double count = 0, from_spread = 0, to_spread = 0;
  for (std::size_t vertex = 0; vertex < gaps.size(); ++vertex)
    if (gaps[vertex] <= limit) {
      from_centre += from[vertex].cast<double>();
      to_centre += to[vertex].cast<double>();
      ++count;
    }
  from_centre /= count;
  to_centre /= count;
  Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();
  for (std::size_t vertex = 0; vertex < gaps.size(); ++vertex)
    if (gaps[vertex] <= limit) {
      const Eigen::Vector3d a = from[vertex].cast<double>() - from_centre, b = to[vertex].cast<double>() - to_centre;
      covariance += b * a.transpose();
      from_spread += a.squaredNorm();
      to_spread += b.squaredNorm();
    }
  Affine map = Affine::Identity();
  if (!(from_spread > 0)) return map;
  map.linear() = static_cast<float>(std::sqrt(to_spread / from_spread)) * best_rotation(covariance.cast<float>());
  map.translation() = to_centre.cast<float>() - map.linear() * from_centre.cast<float>();
  return map;
}

/// An exporter's rounding moves most vertices a little, and each differently from its neighbours. A brush does not.
float noise_in(const WeldedMesh& mesh, const std::vector<Vec3>& offsets) {
  std::vector<float> lengths, steps;
  for (const int point : mesh.points()) {
    lengths.push_back(offsets[point].norm());
    for (const int next : mesh.neighbours(point)) steps.push_back((offsets[next] - offsets[point]).norm());
  }
  const float usual = percentile(lengths, 0.3f);
  return percentile(steps, 0.3f) > 0.7f * usual ? 3 * usual : 0;
}

}  // namespace

std::string put_back(std::span<Vec3> sculpt, std::span<const Vec3> posed) {
  const float extent = extent_of(posed), still = untouched_reach(posed);
  std::vector<float> gaps = gaps_between(sculpt, Affine::Identity(), posed);
  const float least_moved = percentile(gaps, 0.02f);
  if (least_moved <= still) return {};
  // Each round fits only what the one before fitted best, which ends as what was not sculpted.
  Affine map = Affine::Identity();
  for (int round = 0; round < 20; ++round) {
    map = fit_similarity(sculpt, posed, gaps, percentile(gaps, std::max(1 - 0.1f * static_cast<float>(round), 0.3f)));
    gaps = gaps_between(sculpt, map, posed);
  }
  const float scale = map.linear().col(0).norm(), angle = rotation_log(Quat(Mat3(map.linear() / scale))).norm();
  const bool is_far = std::abs(std::log(scale)) > 0.5f || angle > radians(45) || least_moved > 0.5f * extent;
  const float left = percentile(gaps, 0.3f);
  // A small move of everything, with nothing else, is the sculpt itself.
  if (!is_far && (left > still || left > 0.02f * least_moved || percentile(gaps, 1) <= still)) return {};
  if (!(left < 0.03f * extent))
    throw Error("the sculpt is nowhere near the posed mesh, however it is turned or scaled",
                "give the frame that it was sculpted from");
  for (Vec3& position : sculpt) position = map * position;
  return fmt::format(
      "the sculpt came back {}turned by {:.1f} degrees and perhaps moved; it is laid back over the posed mesh",
      std::abs(scale - 1) < 5e-4f ? "" : fmt::format("{:.4g} times the size, ", 1 / scale), degrees(angle));
}

std::vector<Vec3> sculpted_offsets(const WeldedMesh& mesh, std::span<const Vec3> base, std::span<const Vec3> sculpt,
                                   float least) {
  std::vector<Vec3> offsets(base.size(), Vec3::Zero());
  float longest = 0;
  for (const int point : mesh.points()) {
    // A brush may have caught only one side of a seam, so each copy counts by how far it moved.
    float total = 0;
    for (int copy = point; copy >= 0; copy = mesh.next_copy(copy)) {
      const Vec3 offset = sculpt[copy] - base[copy];
      offsets[point] += offset.norm() * offset;
      total += offset.norm();
    }
    if (total > 0) offsets[point] /= total;
    longest = std::max(longest, offsets[point].norm());
  }
  const float noise = noise_in(mesh, offsets);
  const bool only_noise = longest <= noise && longest < 1e-3f * extent_of(base);
  least =
      std::max({least, 2 * rounding_of(base), kFaint * longest, only_noise ? noise : std::min(noise, 0.05f * longest)});
  for (Vec3& offset : offsets)
    if (offset.norm() <= least) offset.setZero();
  return offsets;
}

}  // namespace gambol::detail
