#include "gambol/shot/detail/finish.h"

#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "gambol/edit/detail/signal.h"
#include "gambol/shot/detail/site.h"

namespace gambol::detail {
namespace {

/// Metres by which a step, and a jump up and down, may miss the ground's rise, as (shows, looks wrong).
constexpr std::pair kStepMiss{0.28f, 0.5f};
constexpr std::pair kJumpUpMiss{0.35f, 0.7f};
constexpr std::pair kJumpDownMiss{0.7f, 1.5f};

/// The height that the schedule's own clips climb to, on each frame of the shot.
std::vector<float> climbed_by(const Library& library, const Attempt& attempt) {
  constexpr int kFade = 6;  // Frames to each side of a cut.
  std::vector<float> rises;
  for (const int frame : frames_of(attempt.schedule)) rises.push_back(library.frames[frame].rise);
  const std::vector<float> eased = blurred(rises, 2);
  const int count = static_cast<int>(rises.size());
  for (int cut = 0; const Segment& segment : attempt.schedule) {
    cut += segment.count;
    for (int frame = std::max(cut - kFade, 0); frame < std::min(cut + kFade, count); ++frame)
      rises[frame] = eased[frame];
  }
  std::partial_sum(rises.begin(), rises.end(), rises.begin());
  std::vector<float> heights;
  heights.reserve(attempt.clock.size());
  for (const float place : attempt.clock) {
    const int frame = std::clamp(static_cast<int>(place), 0, count - 1);
    heights.push_back(
        std::lerp(rises[frame], rises[std::min(frame + 1, count - 1)], place - static_cast<float>(frame)));
  }
  return heights;
}

bool needs_heights(const Library& library, const Attempt& attempt, const SolveOptions& options) {
  return options.ground != nullptr ||
         std::ranges::any_of(frames_of(attempt.schedule), [&](int frame) { return library.frames[frame].uneven; });
}

/// A motion over the ground, at the heights of its own clips, with a place found for each foot.
class Placing {
 public:
  Placing(const Library& library, const Attempt& attempt, const SolveOptions& options, Frames poses)
      : library_(library),
        attempt_(attempt),
        site_{options.ground, attempt.origin, options.scale, library.figure.size},
        floor_(site_.floor()),
        poses_(std::move(poses)),
        height_(climbed_by(library, attempt)) {
    const RootPath& path = attempt.fit.deformation.path;
    add_root_motion(library.figure, poses_, path, attempt.fit.lean, height_);
    feet_ = trace_feet(library.figure, poses_);
    std::vector<Vec2> points(path.size());
    std::ranges::transform(path, points.begin(), &Root::position);
    std::vector<FloorWish> wishes;
    for (std::size_t index = 0; index < attempt.route->goals.size(); ++index)
      if (const Goal& goal = attempt.route->goals[index];
          goal.at && !goal.loose && attempt.motion.contacts[attempt.fit.goal_frames[index]].any())
        wishes.push_back({static_cast<std::size_t>(attempt.fit.goal_frames[index]), goal.height});
    floors_ = follow_floors(site_, points, wishes);
    std::vector<float> expected(floors_.size());
    std::ranges::transform(floors_, expected.begin(), &FloorPoint::height);
    footholds_ = find_footholds(feet_, attempt.motion.contacts, library.soles, floor_, height_, expected);
  }

  void judge(std::optional<Refusal>& refusal, std::optional<Refusal>& warning) const {
    const auto note = [&](bool wrong, int frame, std::string cause, std::string remedy) {
      if (auto& verdict = wrong ? refusal : warning; !verdict)
        verdict = {culprit(frame), std::move(cause), std::move(remedy)};
    };
    for (int frame = 0; frame < std::ssize(floors_); ++frame)
      if (floors_[frame].walled && attempt_.motion.contacts[frame].any())
        note(true, frame, "its path meets a wall at " + place_of(frame), "add positions that lead further round it");
    for (const Foothold* before = nullptr; const Foothold& foothold : footholds_) {
      const int frame = foothold.plant.settled;
      if (!foothold.found)
        note(floors_[frame].hole, frame, "a foot finds no ground at " + site_.describe(foothold.centre),
             "add positions that keep it further from the edge");
      const Foothold* last = std::exchange(before, &foothold);
      if (last == nullptr) continue;
      const float miss = foothold.lift - last->lift;
      const bool jumps = static_cast<float>(foothold.plant.first - last->plant.last) > 0.25f * feet_.fps;
      const auto [shows, wrong] = !jumps ? kStepMiss : miss > 0 ? kJumpUpMiss : kJumpDownMiss;
      // A runner's long stride takes more of a slope.
      const float unit = std::max(site_.size, jumps ? 0 : on_ground(foothold.centre - last->centre).norm() / 0.8f);
      if (std::abs(miss) > shows * unit)
        note(std::abs(miss) > wrong * unit, frame,
             fmt::format("no clip climbs as the ground does at {}: a {} must end {:.0f} cm {} than captured",
                         site_.describe(foothold.centre), jumps ? "jump" : "step", 100 * std::abs(miss) * site_.scale,
                         miss > 0 ? "higher" : "lower"),
             "add positions that lead round it, or clips that climb so");
    }
  }

  /// Fills in the take's heights and feet.
  void settle(AgentTake& take) && {
    const std::vector<float> lift = find_body_lift(feet_, library_.soles, floor_, footholds_);
    for (int frame = 0; frame < poses_.size(); ++frame) {
      move_hips(library_.figure, poses_[frame], {Vec3(0, lift[frame], 0)});
      height_[frame] += lift[frame];
    }
    take.feet = plan_foot_lock(library_.figure, poses_, attempt_.motion.contacts, library_.soles, floor_, footholds_);
    take.height = std::move(height_);
  }

 private:
  [[nodiscard]] std::string place_of(int frame) const {
    return site_.describe(from_ground(attempt_.fit.deformation.path[frame].position, floors_[frame].height));
  }

  /// The constraint that a frame is on its way to.
  [[nodiscard]] int culprit(int frame) const {
    int found = -1;
    for (std::size_t index = 0; index < attempt_.route->goals.size(); ++index) {
      if (!attempt_.route->goals[index].at) continue;
      found = attempt_.route->goals[index].constraint;
      if (attempt_.fit.goal_frames[index] >= frame) break;
    }
    return found;
  }

  const Library& library_;
  const Attempt& attempt_;
  Site site_;
  FloorBelow floor_;
  Frames poses_;
  std::vector<float> height_;
  FootPaths feet_;
  std::vector<FloorPoint> floors_;
  std::vector<Foothold> footholds_;
};

}  // namespace

AgentTake finish(const Tables& tables, const Agent& agent, Attempt attempt, const SolveOptions& options) {
  const Library& library = tables.graph.library();
  AgentTake take{.name = agent.name, .strain = attempt.fit.strain, .origin = attempt.origin};
  if (needs_heights(library, attempt, options)) {
    Placing placing(library, attempt, options, std::move(attempt.motion.poses));
    std::optional<Refusal> refusal, warning;
    placing.judge(refusal, warning);
    if (refusal) throw error_for(agent, *refusal);
    std::move(placing).settle(take);
  } else {
    add_root_motion(library.figure, attempt.motion.poses, attempt.fit.deformation.path, attempt.fit.lean);
    take.feet = plan_foot_lock(library.figure, attempt.motion.poses, attempt.motion.contacts, library.soles);
  }
  take.schedule = std::move(attempt.schedule);
  take.clock = std::move(attempt.clock);
  take.path = std::move(attempt.fit.deformation.path);
  take.lean = std::move(attempt.fit.lean);
  take.contacts = std::move(attempt.motion.contacts);
  return take;
}

void judge_on_ground(const Tables& tables, Attempt& attempt, const SolveOptions& options) {
  if (options.ground == nullptr || attempt.fit.refusal) return;
  Placing(tables.graph.library(), attempt, options, attempt.motion.poses)
      .judge(attempt.fit.refusal, attempt.fit.warning);
}

std::vector<FootCorrection> plan_feet(const Figure& figure, const Frames& carried, std::span<const Planted> contacts,
                                      const SoleHeights& soles, std::span<const float> height, const Ground* ground,
                                      const Vec2& origin, float scale) {
  if (height.empty()) return plan_foot_lock(figure, carried, contacts, soles);
  const FloorBelow floor = Site{ground, origin, scale, figure.size}.floor();
  const std::vector<Foothold> footholds =
      find_footholds(trace_feet(figure, carried), contacts, soles, floor, height, height);
  return plan_foot_lock(figure, carried, contacts, soles, floor, footholds);
}

}  // namespace gambol::detail
