#include "gambol/graph/detail/transition_map.h"

#include <hwy/aligned_allocator.h>

#include <atomic>

#include "gambol/graph/detail/distance_tile.h"
#include "gambol/graph/library.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol::detail {
namespace {

constexpr float kVelocitySeconds = 0.1f;  // A velocity counts as the distance that it covers in this time.
constexpr float kTurnWeight = 0.03f;      // Metre seconds.
constexpr float kContactWeight = 0.05f;   // Metres, for a foot that is planted on one frame and not on the other.
constexpr float kFar = 1e6f;              // The squared distance to a gap between rows.
constexpr int kActionRim = 3;             // Frames at a clip's ends that can be cut at even inside an action.

/// The joints compared and their weights, which make the distance a root mean square in which legs count double.
std::vector<std::pair<int, float>> compared_joints(const Body& body) {
  std::vector<std::pair<int, float>> joints = {{body.hips, 1}, {body.head, 1}};
  for (const int side : {kLeft, kRight}) {
    for (const int joint : {body.legs[side].middle, body.legs[side].end, body.legs[side].toe})
      joints.emplace_back(joint, 2);
    for (const int joint : {body.arms[side].middle, body.arms[side].end}) joints.emplace_back(joint, 1);
  }
  std::erase_if(joints, [](const auto& entry) { return entry.first < 0; });
  float total = 0;
  for (const auto& [joint, weight] : joints) total += weight;
  for (auto& [joint, weight] : joints) weight = std::sqrt(weight / total);
  return joints;
}

void write_features(const Library& library, const LibraryClip& clip, std::span<const std::pair<int, float>> joints,
                    float* out) {
  const float per_size = 1 / library.figure.size;
  std::vector<Vec3> points;
  Pose world(library.figure.skeleton.size());
  for (int frame = clip.first; frame < clip.first + clip.count; ++frame) {
    to_world(library.figure.skeleton, library.poses[frame], world);
    for (const auto& [joint, weight] : joints) points.emplace_back(world[joint].translation * weight * per_size);
  }
  for (int frame = 0; frame < clip.count; ++frame) {
    const int before = std::max(frame - 1, 0), after = std::min(frame + 1, clip.count - 1);
    const float velocity_weight = kVelocitySeconds * kLibraryRate / static_cast<float>(after - before);
    Vec3 rise = Vec3::Zero();
    for (int later = before + 1; later <= after; ++later)
      rise.y() += library.frames[clip.first + later].rise * per_size;
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
      const auto at = [&](int when) { return points[when * joints.size() + joint]; };
      const Vec3 place = at(frame), velocity = (at(after) - at(before) + rise * joints[joint].second) * velocity_weight;
      for (const float number : {place.x(), place.y(), place.z(), velocity.x(), velocity.y(), velocity.z()})
        *out++ = number;
    }
    const LibraryFrame &own = library.frames[clip.first + frame], &next = library.frames[clip.first + after];
    const Vec2 travel = (own.step.move + next.step.move) / 2 * kLibraryRate * kVelocitySeconds * per_size;
    *out++ = travel.x();
    *out++ = travel.y();
    *out++ = (own.step.turn + next.step.turn) / 2 * kLibraryRate * kTurnWeight;
    for (const int side : {kLeft, kRight}) *out++ = own.planted.foot(side) ? kContactWeight : 0;
  }
}

/// The rows as the left side of the product, with enough gaps after them to fill any tile.
struct Operands {
  explicit Operands(const TransitionMap& map)
      : depth(map.dimensions() + 2), count(map.rows().size() + kTileColumns), rows(count * depth), leeway(count, 1) {
    for (std::size_t row = 0; row < count; ++row) {
      Eigen::Map<Eigen::VectorXf> numbers(&rows[row * depth], depth);
      numbers.tail<2>() << kFar, 1;
      if (row >= map.rows().size() || map.rows()[row] < 0) continue;
      const Eigen::Map<const Eigen::VectorXf> own(map.features(map.rows()[row]).data(), map.dimensions());
      numbers.head(own.size()) = -2 * own;
      numbers[own.size()] = own.squaredNorm();
      leeway[row] = map.leeway(map.rows()[row]);
    }
  }

  void pack_columns(int first, float* panels) const {
    for (int column = 0; column < kTileColumns; ++column) {
      const float* row = &rows[static_cast<std::size_t>(first + column) * depth];
      float* out = panels + column / kPanelColumns * kPanelColumns * depth + column % kPanelColumns;
      for (int at = 0; at < depth - 2; ++at) out[at * kPanelColumns] = row[at] / -2;
      out[(depth - 2) * kPanelColumns] = 1;
      out[(depth - 1) * kPanelColumns] = row[depth - 2];
    }
  }

  int depth;
  std::size_t count;
  std::vector<float> rows, leeway;
};

}  // namespace

TransitionMap::TransitionMap(const Library& library) {
  const auto joints = compared_joints(library.figure.body);
  dimensions_ = 6 * static_cast<int>(joints.size()) + 5;
  features_.resize(library.frames.size() * dimensions_);
  for_each_in_parallel(library.clips.size(), [&](std::size_t index) {
    const LibraryClip& clip = library.clips[index];
    write_features(library, clip, joints, &features_[static_cast<std::size_t>(clip.first) * dimensions_]);
  });
  // Centred, the product loses less to rounding.
  Eigen::Map<Eigen::MatrixXf> all(features_.data(), dimensions_, library.size());
  all.colwise() -= Eigen::VectorXf(all.rowwise().mean());

  rows_ = {-1};
  for (int frame = 0; frame < library.size(); ++frame) {
    const LibraryFrame& own = library.frames[frame];
    const LibraryClip& clip = library.clips[own.clip];
    leeway_.push_back((0.6f + 0.3f * own.speed / library.figure.size) / 2);
    const int to_end = clip.first + clip.count - 1 - frame;
    const bool open = own.usable && (!own.in_action || std::min(frame - clip.first, to_end) < kActionRim);
    if (open) rows_.push_back(frame);
    if ((!open || to_end == 0) && rows_.back() >= 0) rows_.push_back(-1);
  }
}

float TransitionMap::distance(int a, int b) const {
  using Row = Eigen::Map<const Eigen::VectorXf>;
  return (Row(features(a).data(), dimensions_) - Row(features(b).data(), dimensions_)).norm() /
         (leeway_[a] + leeway_[b]);
}

void TransitionMap::find_minima(float limit, const std::function<void(std::span<const Minimum>)>& report,
                                const Monitor& monitor) const {
  // Tiles overlap by their rims, and only those above the diagonal are needed.
  const Operands operands(*this);
  const std::size_t strips = (rows_.size() + kTileColumns - 3) / (kTileColumns - 2);
  std::atomic<double> done = 0;
  for_each_in_parallel(strips, [&](std::size_t strip) {
    const int left = static_cast<int>(strip) * (kTileColumns - 2);
    const auto panels = hwy::AllocateAligned<float>(kTileColumns * operands.depth);
    const auto scratch = hwy::AllocateAligned<float>(kTileRows * kTileColumns + 64);
    std::fill_n(scratch.get() + kTileRows * kTileColumns, 64, kFar);
    operands.pack_columns(left, panels.get());
    std::vector<TileMinimum> found;
    std::vector<Minimum> batch;
    for (int top = 0; top < std::min<int>(left + kTileColumns - 2, rows_.size()); top += kTileRows - 2) {
      found.clear();
      find_tile_minima({operands.depth, &operands.rows[static_cast<std::size_t>(top) * operands.depth], panels.get(),
                        &operands.leeway[top], &operands.leeway[left], square(limit), scratch.get()},
                       found);
      batch.clear();
      for (const auto& [row, column, squared] : found)
        if (top + row < left + column)
          batch.push_back({rows_[top + row], rows_[left + column], std::sqrt(std::max(squared, 0.0f))});
      report(batch);
    }
    monitor.progress("comparing frames",
                     (done += static_cast<double>(2 * strip + 1)) / static_cast<double>(square(strips)));
  });
}

}  // namespace gambol::detail
