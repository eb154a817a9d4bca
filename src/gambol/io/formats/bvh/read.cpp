#include <fmt/core.h>

#include "gambol/core/text.h"
#include "gambol/io/formats/bvh/bvh.h"

namespace gambol::detail {
namespace bvh {
namespace {

/// Frames are turned into rotations this many at a time, side by side in vector registers.
constexpr int kLanes = 32;
using Lanes = Eigen::Array<float, kLanes, 1>;

Skeleton build_skeleton(const File& file) {
  std::vector<Joint> joints;
  joints.reserve(file.nodes.size());
  for (const Node& node : file.nodes) {
    joints.push_back({.name = node.name, .parent = node.parent, .rest = {.translation = to_vector(node.offset)}});
    if (!node.end_sites.empty()) joints.back().tip = to_vector(node.end_sites.front());
  }
  return Skeleton(std::move(joints));
}

/// Half of each angle in a column, in radians, with whole turns taken off while it is still a double.
Lanes half_angles(const double* degrees, std::size_t stride, int count) {
  constexpr double kRounder = 0x1.8p52;  // Adding it leaves no bits for a fraction.
  Eigen::Array<double, kLanes, 1> turns;
  for (int lane = 0; lane < kLanes; ++lane) turns[lane] = degrees[std::min(lane, count - 1) * stride];
  Lanes halves;
  for (int lane = 0; lane < kLanes; ++lane) {
    const double turn = turns[lane] * (1.0 / 360);
    halves[lane] = static_cast<float>((turn - (turn + kRounder - kRounder)) * std::numbers::pi);
  }
  return halves;
}

/// Appends a node's rotations on `count` frames from `first`. The first channel is the outermost turn.
void append_rotations(const File& file, const Node& node, std::size_t first, int count, std::vector<Quat>& rotations) {
  std::array<Lanes, 3> vector = {Lanes::Zero(), Lanes::Zero(), Lanes::Zero()};
  Lanes scalar = Lanes::Ones();
  for (std::size_t index = 0; index < node.channels.size(); ++index) {
    if (node.channels[index].quantity != Quantity::Rotation) continue;
    const Lanes x = half_angles(file.values_of(node, first) + index, file.columns, count), xx = x * x;
    // Up to a right angle these Taylor series are as exact as a float, at a quarter of the cost of sin and cos.
    const Lanes sine =
        x +
        x * xx * (-1 / 6.0f + xx * (1 / 120.0f + xx * (-1 / 5040.0f + xx * (1 / 362880.0f + xx * (-1 / 39916800.0f)))));
    const Lanes cosine =
        1 + xx * (-1 / 2.0f +
                  xx * (1 / 24.0f +
                        xx * (-1 / 720.0f + xx * (1 / 40320.0f + xx * (-1 / 3628800.0f + xx * (1 / 479001600.0f))))));
    const int axis = node.channels[index].axis;
    Lanes &along = vector[axis], &next = vector[(axis + 1) % 3], &last = vector[(axis + 2) % 3];
    const Lanes old_along = along, old_next = next;
    along = along * cosine + scalar * sine;
    scalar = scalar * cosine - old_along * sine;
    next = next * cosine + last * sine;
    last = last * cosine - old_next * sine;
  }
  for (int lane = 0; lane < count; ++lane)
    rotations.emplace_back(scalar[lane], vector[0][lane], vector[1][lane], vector[2][lane]);
}

std::vector<Vec3> vector_keys(const File& file, const Node& node, Quantity quantity, const Vec3& rest) {
  std::vector<Vec3> keys(file.frames());
  for (std::size_t frame = 0; frame < keys.size(); ++frame)
    keys[frame] = vector_at(node, quantity, file.values_of(node, frame), rest);
  return keys;
}

Clip build_clip(const File& file, bool relative_positions) {
  Clip clip{.fps = frame_rate(file.frame_time)};
  const std::size_t frames = file.frames(), joints = file.nodes.size();
  if (frames == 0) return clip;
  std::vector<std::vector<Quat>> rotations(joints);
  for (std::size_t first = 0; first < frames; first += kLanes)  // A block of frames stays in the cache for all joints.
    for (std::size_t joint = 0; joint < joints; ++joint) {
      if (count_channels(file.nodes[joint], Quantity::Rotation) == 0) continue;
      rotations[joint].reserve(frames);
      append_rotations(file, file.nodes[joint], first, static_cast<int>(std::min<std::size_t>(kLanes, frames - first)),
                       rotations[joint]);
    }
  clip.tracks.resize(joints);
  for (std::size_t joint = 0; joint < joints; ++joint) {
    const Node& node = file.nodes[joint];
    Track& track = clip.tracks[joint];
    if (!rotations[joint].empty()) track.rotation = Curve<Quat>::sampled(0, clip.fps, std::move(rotations[joint]));
    if (count_channels(node, Quantity::Scale) > 0)
      track.scale = Curve<Vec3>::sampled(0, clip.fps, vector_keys(file, node, Quantity::Scale, Vec3::Ones()));
    if (count_channels(node, Quantity::Position) == 0) continue;
    const Vec3 offset = to_vector(node.offset);
    std::vector<Vec3> keys = vector_keys(file, node, Quantity::Position, relative_positions ? Vec3::Zero() : offset);
    if (relative_positions)
      for (Vec3& key : keys) key += offset;
    track.translation = Curve<Vec3>::sampled(0, clip.fps, std::move(keys));
  }
  return clip;
}

/// The format does not say whether positions replace offsets. Nearly all files mean that they do; this finds the rest.
void warn_of_collapsed_bones(const Skeleton& skeleton, const Clip& clip, const ReadJob& job) {
  int moved = 0, collapsed = 0;
  for (int joint = 0; joint < std::ssize(clip.tracks); ++joint) {
    const Curve<Vec3>& curve = clip.tracks[joint].translation;
    if (skeleton.parent(joint) < 0 || curve.empty()) continue;
    ++moved;
    if (curve.values().front().norm() < 0.05f * skeleton[joint].rest.translation.norm()) ++collapsed;
  }
  if (collapsed > 1 && 2 * collapsed > moved)
    job.monitor.warn({job.file},
                     fmt::format("position channels shrink {} bones to nothing; if they are meant to add to "
                                 "OFFSET, as MakeHuman's are, convert the file with --relative-positions",
                                 collapsed));
}

Character read(ReadJob& job) {
  const auto document = std::make_shared<BvhDocument>();
  document->file = parse(decode_text(std::move(job.bytes)), job.file, job.monitor);
  Character character{.skeleton = build_skeleton(document->file), .document = document};
  Clip clip = build_clip(document->file, job.options.relative_positions);
  clip.name = job.stem();
  warn_of_collapsed_bones(character.skeleton, clip, job);
  character.source = guess_convention(character.skeleton, clip);
  if (!clip.tracks.empty()) character.clips.push_back(std::move(clip));
  return character;
}

bool recognises(std::string_view bytes) {
  return equal_ignoring_case(trimmed(decode_text(std::string(bytes.substr(0, 128)))).substr(0, 9), "HIERARCHY");
}

}  // namespace
}  // namespace bvh

Format bvh_format() {
  return {.name = "BVH", .extensions = {".bvh"}, .recognises = bvh::recognises, .read = bvh::read, .write = bvh::write};
}

}  // namespace gambol::detail
