#pragma once

#include <string>
#include <vector>

#include "gambol/edit/foot_lock.h"
#include "gambol/graph/library.h"
#include "gambol/play/motion.h"

namespace gambol {

/// Consecutive frames of the library.
struct Segment {
  int first = 0;
  int count = 0;
  float mismatch = 0;  ///< The distance of the transition into it. A larger one is blended for longer.
};

/// How far the captured motion had to be changed.
struct Strain {
  float energy = 0;   ///< The deformer's.
  float stretch = 0;  ///< The largest change of stride, either way: 0.1 is a tenth longer.
  float tempo = 0;    ///< The largest change of playing speed, likewise.
  float bend = 0;     ///< The most turn added within half a second, in radians.
};

/// One agent's motion as the few things that were decided about it. Poses follow from it and the library.
struct AgentTake {
  std::string name;
  std::vector<Segment> schedule;
  // The rest has an entry for each frame of the shot.
  std::vector<float> clock;  ///< How far into the schedule it is, in library frames.
  RootPath path;
  std::vector<float> lean;
  std::vector<Planted> contacts;
  std::vector<FootCorrection> feet;
  Strain strain;
  Vec2 origin = Vec2::Zero();  ///< Where in the shot, in metres, `path` is measured from. Not zero far from the centre.
  std::vector<float> height;   ///< By which each frame is raised, before its feet are corrected. Empty on the floor.
};

/// An agent's poses on the library's skeleton, in the world.
[[nodiscard]] Frames evaluate(const Library& library, const AgentTake& take, double fps);

[[nodiscard]] std::vector<ClipUse> clips_used(const Library& library, const AgentTake& take, double fps);

/// Each stretch of the take with one label, in the shot's seconds.
[[nodiscard]] std::vector<Label> labels_shown(const Library& library, const AgentTake& take, double fps);

}  // namespace gambol
