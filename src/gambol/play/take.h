#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "gambol/play/motion.h"

namespace gambol {

/// Where an agent's motion is played.
struct Placement {
  Vec3 position = Vec3::Zero();
  float heading = 0;
  float size = 1;

  [[nodiscard]] Transform transform() const { return {position, heading_rotation(heading), Vec3::Constant(size)}; }
};

/// One figure of a take. It can be copied into another take as it is, and brings along all that it needs.
struct TakeAgent {
  std::string name;
  std::uint64_t order = 0;  ///< Its place among all agents of the shot, whichever shard has them.
  std::shared_ptr<const Motion> motion;
  Placement placement;
  float start = 0;  ///< Seconds into the motion at time 0. Below 0 it waits in its first pose.
  float pace = 1;   ///< Playing speed.
  /// Seconds of the shot after which it holds its pose. It also does once its motion has ended.
  float duration = INFINITY;

  [[nodiscard]] const Role& role() const { return *motion->role(); }
  /// When it stops moving, in the shot's seconds.
  [[nodiscard]] double end() const;
  [[nodiscard]] double motion_time(double time) const { return start + pace * std::min<double>(time, duration); }

  /// The local transform of each of its role's joints, below `placement`. It allocates nothing.
  void evaluate(double time, std::span<Transform> pose) const { motion->evaluate(motion_time(time), pose); }
  /// The point of the ground under its hips and its heading, in the world.
  [[nodiscard]] Transform root(double time) const { return placement.transform() * motion->root(motion_time(time)); }
  /// How many poses `frames` gives.
  [[nodiscard]] int frame_count(double fps) const;
  /// Its poses on `role().figure` from time 0 to its end, below `placement`.
  [[nodiscard]] Frames frames(double fps) const;
  /// Its motion's labels, in the shot's seconds.
  [[nodiscard]] std::vector<Label> labels() const;
};

/// Something that stands still in the shot: the meshes of a character as they lie at rest.
struct Scenery {
  std::string name;  ///< "ground" for what the agents walk on.
  std::shared_ptr<const Character> character;
};

/// Which part of a shot a take holds.
struct Shard {
  int index = 0;
  int count = 1;
  std::uint64_t shot = 0;  ///< A hash of all that the result depends on, the same in every part.
};

struct TakeSetup {
  std::string name = "take";
  double fps = 30;
  std::vector<TakeAgent> agents;  ///< In any order.
  std::vector<Scenery> scenery;
  Shard shard;
};

/// A solved shot. Any thread may evaluate any of its agents at any time.
class Take {
 public:
  Take() = default;
  /// Throws if two agents share a name, or a number is out of range.
  explicit Take(TakeSetup setup);

  [[nodiscard]] const std::string& name() const { return setup_.name; }
  [[nodiscard]] double fps() const { return setup_.fps; }
  /// Until the last agent stops.
  [[nodiscard]] double duration() const { return duration_; }
  /// By their `order`.
  [[nodiscard]] const std::vector<TakeAgent>& agents() const { return setup_.agents; }
  [[nodiscard]] const std::vector<Scenery>& scenery() const { return setup_.scenery; }
  [[nodiscard]] const Shard& shard() const { return setup_.shard; }

  /// The agent with this name, or null.
  [[nodiscard]] const TakeAgent* find(std::string_view name) const;
  /// The agents that match any of the patterns, which may hold `*`, `?` and `[...]`, with all of the scenery.
  /// A crowd's name stands for its agents. A pattern that matches none is an error; no patterns select all.
  [[nodiscard]] Take select(std::span<const std::string> patterns) const;

 private:
  TakeSetup setup_;
  std::vector<std::uint32_t> by_name_;
  double duration_ = 0;
};

/// The whole take from those of all its shards, in any order. `sources` names each part in messages.
[[nodiscard]] Take gather(std::span<const Take> parts, std::span<const std::string> sources);

}  // namespace gambol
