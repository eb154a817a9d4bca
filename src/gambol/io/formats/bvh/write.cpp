#include <fmt/core.h>

#include <map>

#include "gambol/core/text.h"
#include "gambol/io/detail/unique_names.h"
#include "gambol/io/formats/bvh/bvh.h"
#include "gambol/rig/convention.h"

namespace gambol::detail::bvh {
namespace {

using Angles = Eigen::Vector3d;  // Degrees, outermost first.
using Order = std::array<int, 3>;

constexpr double kDegrees = 180 / std::numbers::pi;
constexpr double kLongestLeadIn = 1;  // Seconds for which a first pose is held so that the clip keeps its times.
constexpr double kMostKeys = 2e8;
constexpr Order kUsualOrder = {2, 0, 1};

double rounded(double value) { return std::round(value * 1e6) / 1e6 + 0.0; }  // The sum turns -0 into 0.
Offset to_offset(const Vec3& vector) { return {rounded(vector.x()), rounded(vector.y()), rounded(vector.z())}; }

/// Equal but for the rounding of a few float operations.
bool is_same(const Vec3& a, const Vec3& b) { return (a - b).norm() <= 1e-6f * b.norm() + 1e-9f; }

/// Of all the angles that give `rotation`, those nearest to `previous`, so that curves neither wrap nor flip.
Angles euler_angles(const Quat& rotation, const Order& order, const Angles& previous) {
  const Eigen::Matrix3d m = rotation.cast<double>().normalized().toRotationMatrix();
  const auto [i, j, k] = order;
  const double sign = (i + 1) % 3 == j ? 1 : -1;
  const double middle_cosine = std::hypot(m(i, i), m(i, j));
  // In gimbal lock the first angle is free. The last is found from it, which is exact however near the lock is.
  const double first = middle_cosine > 1e-6 ? std::atan2(-sign * m(j, k), m(k, k)) : previous[0] / kDegrees;
  const double s = std::sin(first), c = std::cos(first);
  const Angles one = kDegrees * Angles(first, std::atan2(sign * m(i, k), middle_cosine),
                                       std::atan2(sign * c * m(j, i) + s * m(k, i), c * m(j, j) + sign * s * m(k, j)));
  const auto unwrapped = [&](const Angles& angles) -> Angles {
    return angles + 360 * ((previous - angles) / 360).array().round().matrix();
  };
  const Angles a = unwrapped(one), b = unwrapped({one[0] + 180, 180 - one[1], one[2] + 180});
  return (a - previous).squaredNorm() <= (b - previous).squaredNorm() ? a : b;
}

bool gives_rotation(const Node& node, const double* values, const Quat& rotation) {
  Eigen::Quaterniond turn = Eigen::Quaterniond::Identity();
  double largest = 0;
  for (std::size_t index = 0; index < node.channels.size(); ++index) {
    if (node.channels[index].quantity != Quantity::Rotation) continue;
    turn *= Eigen::Quaterniond(Eigen::AngleAxisd(values[index] / kDegrees, Angles::Unit(node.channels[index].axis)));
    largest = std::max(largest, std::abs(values[index]));
  }
  return (turn.conjugate() * rotation.cast<double>()).vec().norm() < 1e-6 * (1 + largest / 360);
}

/// A name that stays one name on one line.
std::string printable(std::string_view name) {
  std::string text(trimmed(name));
  for (char& letter : text)
    if (static_cast<unsigned char>(letter) < ' ' || letter == '{' || letter == '}') letter = '_';
  return text.empty() ? "node" : text;
}

/// Re-expresses poses for BVH, whose joints have no rotation at rest and, as a rule, no scale. Every joint keeps
/// its place in the world, and all angles at zero give the rest pose.
class Aligner {
 public:
  Aligner(const Skeleton& skeleton, Quat turn, float factor, std::vector<bool> keeps_scale)
      : skeleton_(skeleton), turn_(std::move(turn)), factor_(factor), keeps_scale_(std::move(keeps_scale)) {
    for (const Joint& joint : skeleton.joints())
      rest_.push_back((frame_of(joint.parent) * joint.rest.rotation).normalized());
    stretch_.resize(rest_.size());
  }

  void align(std::span<Transform> pose) {
    for (int joint = 0; joint < skeleton_.size(); ++joint) {
      Transform& local = pose[joint];
      const int parent = skeleton_.parent(joint);
      const Mat3 inherited = parent < 0 ? Mat3::Identity() : stretch_[parent];
      stretch_[joint] = inherited;
      if (!inherited.isIdentity(0)) {
        const Mat3 turn = local.rotation.toRotationMatrix();
        stretch_[joint] = turn.transpose() * inherited * turn;
      }
      if (!keeps_scale_[joint]) stretch_[joint] *= local.scale.asDiagonal();
      local.translation = in_file_unit(frame_of(parent) * (inherited * local.translation));
      local.rotation = frame_of(parent) * local.rotation * rest_[joint].conjugate();
    }
  }

  /// A point of a joint's own frame, in the pose that was last aligned.
  [[nodiscard]] Vec3 align_point(int joint, const Vec3& point) const {
    return in_file_unit(rest_[joint] * (stretch_[joint] * point));
  }

 private:
  [[nodiscard]] Vec3 in_file_unit(const Vec3& length) const {
    // Scales that are each in range may multiply to an offset that is not.
    if (!((factor_ * length).array().abs() <= static_cast<float>(kLargestNumber)).all())
      throw Error("a joint's place is beyond 1e15", "check the source's scales, or export it again");
    return factor_ * length;
  }

  [[nodiscard]] const Quat& frame_of(int joint) const { return joint < 0 ? turn_ : rest_[joint]; }

  const Skeleton& skeleton_;
  Quat turn_;
  float factor_;
  std::vector<bool> keeps_scale_;
  std::vector<Quat> rest_;     ///< World rotations.
  std::vector<Mat3> stretch_;  ///< All the scale down to each joint, in its own frame.
};

/// Builds the file. Where the character came from a BVH, its numbers are kept wherever they still hold.
class Builder {
 public:
  explicit Builder(const WriteJob& job) : job_(job), skeleton_(job.character.skeleton) {
    if (const auto* document = dynamic_cast<const BvhDocument*>(job.character.document.get()))
      source_ = &document->file;
    if (!job.clips.empty()) clip_ = job.clips.front();
    match_source();
    choose_frames();
  }

  File run() && {
    const Convention& convention = job_.character.source;
    const bool restores = source_ != nullptr && convention.converted;
    std::vector<bool> keeps_scale;
    keeps_scale.reserve(old_.size());
    for (const Node* old : old_) keeps_scale.push_back(old != nullptr && count_channels(*old, Quantity::Scale) > 0);
    Aligner aligner(skeleton_, restores ? to_y_up(convention.up).conjugate() : Quat::Identity(),
                    static_cast<float>(restores ? 1 / convention.unit : (convention.converted ? 100 : 1)), keeps_scale);
    add_nodes(aligner);
    choose_channels(aligner);
    std::vector<Angles> previous(skeleton_.size(), Angles::Zero());
    file_.values.resize(frames_ * file_.columns);
    for_each_pose(aligner, [&](std::size_t frame, int joint, const Transform& local) {
      write_values(frame, joint, local, previous[joint]);
    });
    return std::move(file_);
  }

 private:
  void match_source() {
    old_.assign(skeleton_.size(), nullptr);
    if (source_ == nullptr) return;
    std::map<std::string_view, const Node*> by_name;
    for (const Node& node : source_->nodes) by_name.emplace(node.name, &node);
    const bool same_size = std::ssize(source_->nodes) == skeleton_.size();
    for (int joint = 0; joint < skeleton_.size(); ++joint) {
      const auto named = by_name.find(skeleton_[joint].name);
      if (named != by_name.end()) old_[joint] = named->second;
      if (same_size && (named == by_name.end() || source_->nodes[joint].name == skeleton_[joint].name))
        old_[joint] = &source_->nodes[joint];
    }
  }

  void choose_frames() {
    fps_ = clip_->fps > 0 && std::isfinite(clip_->fps) ? clip_->fps : 30;
    start_ = clip_->start();
    const double lead_in = start_ * fps_;
    if (start_ > 0 && start_ <= kLongestLeadIn && std::abs(lead_in - std::round(lead_in)) < 0.01) start_ = 0;
    if (start_ != 0)
      job_.monitor.warn({job_.file}, fmt::format("BVH starts at 0 s, so the clip is moved there from {:g} s", start_));
    const double frames = std::ceil((clip_->end() - start_) * fps_ - 0.01) + 1;
    if (frames * skeleton_.size() > kMostKeys)
      throw Error(fmt::format("clip \"{}\" would take {:g} frames", clip_->name, frames), "trim it or lower its rate");
    frames_ = job_.clips.empty() && source_ != nullptr ? 0 : static_cast<std::size_t>(frames);
    const bool same_rate = source_ != nullptr && (frames_ == 0 || frame_rate(source_->frame_time) == fps_);
    file_.frame_time = same_rate ? source_->frame_time : std::round(1e12 / fps_) / 1e12;
  }

  void add_nodes(Aligner& aligner) {
    Pose rest = skeleton_.rest_pose();
    aligner.align(rest);
    std::vector<int> waiting;
    for (int joint = skeleton_.size() - 1; joint >= 0; --joint)
      if (skeleton_.parent(joint) < 0) waiting.push_back(joint);
    UniqueNames names;
    // Most readers take only one ROOT.
    const bool adds_root = std::ranges::any_of(waiting, [&](int root) { return !old_[root]; }) && waiting.size() > 1;
    if (adds_root) file_.nodes.emplace_back();
    node_of_.resize(skeleton_.size());
    while (!waiting.empty()) {
      const int joint = waiting.back(), parent = skeleton_.parent(joint);
      waiting.pop_back();
      const auto children = skeleton_.children(joint);
      waiting.insert(waiting.end(), children.rbegin(), children.rend());
      node_of_[joint] = static_cast<int>(file_.nodes.size());
      Node node = placed_node(joint, rest[joint].translation, aligner);
      node.parent = parent >= 0 ? node_of_[parent] : (adds_root ? 0 : -1);
      const bool keeps_name = old_[joint] != nullptr && old_[joint]->name == skeleton_[joint].name;
      node.name = names.claim(printable(skeleton_[joint].name));
      if (keeps_name) node.name = old_[joint]->name;
      file_.nodes.push_back(std::move(node));
    }
    if (!adds_root) return;
    file_.nodes[0].name = names.claim("Scene");
    complete(file_.nodes[0], Quantity::Rotation);
    complete(file_.nodes[0], Quantity::Position);
  }

  [[nodiscard]] Node placed_node(int joint, const Vec3& offset, const Aligner& aligner) const {
    const Node* old = old_[joint];
    Node node = old != nullptr ? *old : Node{};
    if (!is_same(to_vector(node.offset), offset)) node.offset = to_offset(offset);
    if (const auto& tip = skeleton_[joint].tip) {
      const Vec3 site = aligner.align_point(joint, *tip);
      if (node.end_sites.empty() || !is_same(to_vector(node.end_sites[0]), site)) node.end_sites = {to_offset(site)};
    } else {  // Many readers want every branch to end in one.
      node.end_sites.assign(old == nullptr && skeleton_.children(joint).empty() ? 1 : 0, Offset{});
    }
    return node;
  }

  /// Gives a node one channel of `quantity` for each axis, keeping the order of those that it has.
  static void complete(Node& node, Quantity quantity) {
    std::array<bool, 3> present{};
    std::vector<Channel> channels, added;
    for (const Channel& channel : node.channels)
      if (channel.quantity != quantity || !std::exchange(present[channel.axis], true)) channels.push_back(channel);
    for (const int axis : quantity == Quantity::Rotation ? kUsualOrder : Order{0, 1, 2})
      if (!present[axis]) added.push_back({quantity, axis});
    channels.insert(quantity == Quantity::Position ? channels.begin() : channels.end(), added.begin(), added.end());
    node.channels = std::move(channels);
  }

  void for_each_pose(Aligner& aligner, const auto& visit) const {
    Pose pose(skeleton_.size());
    for (std::size_t frame = 0; frame < frames_; ++frame) {
      if (frame % 1024 == 1023)
        job_.monitor.progress("writing", static_cast<double>(frame) / static_cast<double>(frames_));
      sample_pose(skeleton_, *clip_, start_ + static_cast<double>(frame) / fps_, pose);
      aligner.align(pose);
      for (int joint = 0; joint < skeleton_.size(); ++joint) visit(frame, joint, pose[joint]);
    }
    job_.monitor.progress("writing", 1);
  }

  /// The source's numbers for a joint on a frame, or null.
  [[nodiscard]] const double* old_values(int joint, std::size_t frame) const {
    return old_[joint] != nullptr && frame < source_->frames() ? source_->values_of(*old_[joint], frame) : nullptr;
  }

  /// Adds channels where those of the source, if any, can't hold the motion.
  void choose_channels(Aligner& aligner) {
    std::vector<std::array<bool, 3>> needs(skeleton_.size());
    for (int joint = 0; joint < skeleton_.size(); ++joint)
      if (old_[joint] == nullptr) needs[joint] = {skeleton_.parent(joint) < 0, true, false};
    for_each_pose(aligner, [&](std::size_t frame, int joint, const Transform& local) {
      const Node& node = file_.nodes[node_of_[joint]];
      auto& [position, rotation, scale] = needs[joint];
      Vec3 moved = local.translation - to_vector(node.offset), scaled = local.scale - Vec3::Ones();
      for (const Channel& channel : node.channels)
        if (channel.quantity != Quantity::Rotation)
          (channel.quantity == Quantity::Scale ? scaled : moved)[channel.axis] = 0;
      position = position || moved.norm() > 1e-5f * (1 + local.translation.norm());
      scale = scale || (count_channels(node, Quantity::Scale) > 0 && scaled.norm() > 1e-6f);
      if (rotation) return;
      const double* old = old_values(joint, frame);
      rotation = old != nullptr ? !gives_rotation(node, old, local.rotation)
                                : count_channels(node, Quantity::Rotation) > 0 || local.rotation.vec().norm() > 1e-6f;
    });
    for (int joint = 0; joint < skeleton_.size(); ++joint)
      for (const Quantity quantity : {Quantity::Rotation, Quantity::Position, Quantity::Scale})
        if (needs[joint][static_cast<int>(quantity)]) complete(file_.nodes[node_of_[joint]], quantity);
    for (Node& node : file_.nodes) node.column = std::exchange(file_.columns, file_.columns + node.channels.size());
  }

  void write_values(std::size_t frame, int joint, const Transform& local, Angles& angles) {
    const Node& node = file_.nodes[node_of_[joint]];
    double* values = file_.values.data() + frame * file_.columns + node.column;
    if (const double* old = old_values(joint, frame)) copy_values(*old_[joint], old, node, values);
    const bool keeps_angles = old_values(joint, frame) != nullptr && gives_rotation(node, values, local.rotation);
    Order order{};
    std::array<double*, 3> slots{};
    int turns = 0;
    for (std::size_t index = 0; index < node.channels.size(); ++index) {
      const auto [quantity, axis] = node.channels[index];
      if (quantity != Quantity::Rotation) {
        const Vec3& vector = quantity == Quantity::Position ? local.translation : local.scale;
        if (std::abs(values[index] - vector[axis]) > 5e-7 * vector.norm()) values[index] = rounded(vector[axis]);
      } else if (turns < 3) {
        order[turns] = axis;
        slots[turns++] = values + index;
      }
    }
    if (turns < 3) return;  // choose_channels found that the source's angles hold.
    angles = keeps_angles ? Angles(*slots[0], *slots[1], *slots[2]) : euler_angles(local.rotation, order, angles);
    for (int turn = 0; turn < 3 && !keeps_angles; ++turn) *slots[turn] = rounded(angles[turn]);
  }

  static void copy_values(const Node& from, const double* old, const Node& to, double* values) {
    std::size_t index = 0;  // The old channels are in the same order among the new.
    for (std::size_t column = 0; column < to.channels.size() && index < from.channels.size(); ++column)
      if (to.channels[column] == from.channels[index]) values[column] = old[index++];
  }

  const WriteJob& job_;
  const Skeleton& skeleton_;
  const Clip still_;
  const Clip* clip_ = &still_;
  const File* source_ = nullptr;
  std::vector<const Node*> old_;  ///< Each joint's node in the source, or null.
  std::vector<int> node_of_;
  double fps_ = 30;
  double start_ = 0;
  std::size_t frames_ = 0;
  File file_;
};

}  // namespace

void write(const WriteJob& job) {
  if (job.character.skeleton.size() == 0)
    throw Error("there are no joints to write", "choose a format that holds meshes");
  if (job.clips.size() > 1)
    job.monitor.warn({job.file},
                     fmt::format("BVH holds one clip, so only \"{}\" of {} is written; --clip picks another",
                                 job.clips.front()->name, job.clips.size()));
  print(Builder(job).run(), job.file);
}

}  // namespace gambol::detail::bvh
