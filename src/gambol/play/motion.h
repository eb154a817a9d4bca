#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gambol/rig/character.h"
#include "gambol/rig/follower.h"
#include "gambol/rig/foot_correction.h"
#include "gambol/rig/root.h"

namespace gambol {

/// A character, ready to play motions.
struct Role {
  /// `body` is of the character's skeleton. `base` has the length and scale of every bone while it plays.
  Role(std::shared_ptr<const Character> character, const Body& body, Pose base);

  std::shared_ptr<const Character> character;
  Figure figure;
  Pose base;
  std::vector<Follower> followers;
};

/// One clip of a library on a role's skeleton, over the origin and facing +Z. A take keeps only the frames it plays.
struct Reel {
  struct Span {
    std::string label;
    int first = 0;
    int last = 0;  ///< One past its end.
  };

  std::uint64_t key = 0;  ///< A hash of the whole clip, by which parts of it from several takes are joined.
  std::string name;
  bool mirrored = false;
  double start = 0;  ///< The time of frame 0 in the file that it came from.
  std::vector<Span> labels;
  std::vector<std::uint8_t> usable;  ///< For each frame of the clip; 0 on glitches.
  std::vector<int> rows;             ///< For each frame of the clip, its place in `poses`, or -1.
  Frames poses;
  float grain = 0;  ///< The hips' translations are whole multiples of this.
};

/// Consecutive frames of a reel.
struct Piece {
  std::shared_ptr<const Reel> reel;
  int first = 0;
  int count = 0;
  int fade = 5;  ///< Frames to each side over which the cut into it is blended, up to 10.
};

/// When a piece is on show, in its motion's seconds, and what it shows, in its file's.
struct ClipUse {
  std::string clip;
  bool mirrored = false;
  double from = 0;
  double to = 0;
  double clip_from = 0;
};

/// One solved motion in a few bytes a frame: a schedule of clips, a root path and foot corrections.
/// It never changes, so any number of agents and threads may share it.
class Motion {
 public:
  /// `curves` is what `curves()` of another gave. Throws if they are damaged or do not fit the schedule.
  Motion(std::shared_ptr<const Role> role, double fps, std::vector<Piece> schedule, std::string_view curves);
  Motion(const Motion&) = delete;
  Motion& operator=(const Motion&) = delete;
  ~Motion();

  [[nodiscard]] const std::shared_ptr<const Role>& role() const { return role_; }
  [[nodiscard]] const std::vector<Piece>& schedule() const { return schedule_; }
  /// The clock, root path and foot corrections, as they are stored.
  [[nodiscard]] std::string_view curves() const;
  [[nodiscard]] double fps() const { return fps_; }
  [[nodiscard]] int frames() const;
  [[nodiscard]] double duration() const { return (frames() - 1) / fps_; }

  /// The local transform of each of the role's joints. The ends are held. It allocates nothing.
  void evaluate(double time, std::span<Transform> pose) const;
  /// Where the figure is, for a small part of the cost of a pose: its root, raised by the ground.
  [[nodiscard]] Transform root(double time) const;

  [[nodiscard]] std::vector<ClipUse> clips() const;
  [[nodiscard]] std::vector<Label> labels() const;

 private:
  struct Tables;

  /// Frames of the reels to one of its own.
  [[nodiscard]] double clock_rate() const;

  std::shared_ptr<const Role> role_;
  double fps_;
  std::vector<Piece> schedule_;
  std::unique_ptr<const Tables> tables_;
};

}  // namespace gambol
