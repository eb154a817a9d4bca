#include "gambol/shot/detail/separation.h"

#include <map>

#include "gambol/shot/detail/obstacles.h"
#include "gambol/shot/detail/swerve.h"

namespace gambol::detail {
namespace {

constexpr int kSwerveRounds = 60;
constexpr int kPushRounds = 60;
constexpr float kFirstUrgency = 0.1f, kLastUrgency = 10;
constexpr float kSwerveMargin = 0.02f;  // Metres. A swerve sees only some frames.

/// By way: the metres of a walk over which a push fades, and its share of a push.
constexpr std::array<float, 2> kPushReaches = {4, 7};
constexpr std::array<float, 2> kPushShares = {1, 0.6f};

class Separator {
 public:
  Separator(std::vector<Trail>& trails, const Spacing& spacing, float effort) : trails_(trails), spacing_(spacing) {
    bands_.reserve(trails.size());
    for (Trail& trail : trails) bands_.emplace_back(trail, spacing.fps, effort);
  }

  /// Each trail that brushes looks for a better way round one of its brushes, while overlap gets ever dearer.
  void swerve_all(const Monitor& monitor) {
    Spacing roomy = spacing_;
    roomy.margin += kSwerveMargin;
    changed_.assign(trails_.size(), true);
    for (int round = 0; round < kSwerveRounds; ++round) {
      monitor.progress("keeping apart", static_cast<double>(round) / kSwerveRounds);
      std::map<int, std::vector<int>> frames;
      for (const Brush& brush : find_brushes(trails_, spacing_, changed_))
        for (const int trail : {brush.a, brush.b})
          if (trail >= 0) frames[trail].push_back(brush.frame);
      if (frames.empty()) break;
      changed_.assign(trails_.size(), false);
      const float urgency =
          kFirstUrgency * std::pow(kLastUrgency / kFirstUrgency, static_cast<float>(round) / kSwerveRounds);
      for (const auto& [trail, own] : frames) {
        const Chance chance = Chance(trails_[trail].seed).of(round);
        swerve(trails_, trail, bands_[trail], own[chance.bits() % own.size()], roomy, urgency, chance);
        changed_[trail] = true;
      }
    }
  }

  /// Closes the last centimetres, which chance is slow to.
  void push_all(const Monitor& monitor) {
    changed_.assign(trails_.size(), true);
    for (int round = 0; round < kPushRounds; ++round) {
      monitor.progress("keeping apart", 1);
      const std::vector<Brush> brushes = find_brushes(trails_, spacing_, changed_);
      if (brushes.empty()) break;
      changed_.assign(trails_.size(), false);
      for (const Brush& brush : brushes) brush.b < 0 ? leave_obstacle(brush) : part(brush);
    }
  }

  [[nodiscard]] std::vector<Displacement> displacements() const {
    std::vector<Displacement> result(bands_.size());
    std::ranges::transform(bands_, result.begin(), &Band::displacement);
    return result;
  }

 private:
  /// Shares `metres` of separation between the ways in which the trails can give. What one can't, the others make up.
  void push(const Brush& brush, const Vec2& direction, float metres) {
    const std::array sides = {brush.a, brush.a, brush.b, brush.b};
    // How far each part moves its trail away for a bump of unit size.
    Vec4 levers = Vec4::Zero(), yields = Vec4::Zero();
    for (int part = 0; part < 4; ++part) {
      if (sides[part] < 0 || brush.frame >= bands_[sides[part]].frames()) continue;
      const Band& band = bands_[sides[part]];
      levers[part] = band.mobility(part % 2, brush.frame) *
                     band.axis(part % 2, brush.frame).dot(part < 2 ? direction : Vec2(-direction));
      yields[part] = kPushShares[part % 2] * square(levers[part]);
    }
    for (int pass = 0; pass < 2 && metres > 1e-3f && yields.sum() > 1e-4f; ++pass) {
      const Vec4 shares = yields * (metres / yields.sum());
      for (int part = 0; part < 4; ++part) {
        if (shares[part] < 1e-5f) continue;
        Band& band = bands_[sides[part]];
        const float given = band.push(part % 2, brush.frame, kPushReaches[part % 2] * band.pace(brush.frame),
                                      shares[part] / levers[part]);
        if (given < 1) yields[part] = 0;
        if (given > 0) changed_[sides[part]] = true;
        metres -= given * shares[part];
      }
    }
  }

  void part(const Brush& brush) {
    const auto apart_on = [&](int frame) -> Vec2 {
      return trails_[brush.a].at(std::max(frame, 0)) - trails_[brush.b].at(std::max(frame, 0));
    };
    const float wanted = spacing_.radius + spacing_.margin;
    const Vec2 apart = apart_on(brush.frame);
    if (apart.norm() >= wanted) return;
    // Two who pass each other can only part across the line on which they do.
    const int near = static_cast<int>(spacing_.fps / 6);
    const Vec2 passing = apart_on(brush.frame + near) - apart_on(brush.frame - near);
    const bool pass = passing.norm() > 0.1f && std::abs(passing.normalized().dot(apart)) < 0.3f * wanted;
    Vec2 direction = pass ? left_of(passing.normalized()) : apart.normalized();
    if (direction.dot(apart) < 0) direction = -direction;
    push(brush, direction, wanted - direction.dot(apart) + 0.004f);
  }

  void leave_obstacle(const Brush& brush) {
    const Obstacles& obstacles = *spacing_.obstacles;
    const Trail& trail = trails_[brush.a];
    Obstacles::Nearest nearest = obstacles.nearest(trail.at(brush.frame));
    const float missing = obstacles.clearance() + spacing_.margin - nearest.distance;
    // Inside, the way out is the way that it came in.
    for (int frame = brush.frame; frame >= 0 && nearest.away.isZero(); --frame)
      nearest = obstacles.nearest(trail.at(frame));
    if (missing > 0) push(brush, nearest.away, missing + 0.004f);
  }

  std::vector<Trail>& trails_;
  const Spacing& spacing_;
  std::vector<Band> bands_;
  std::vector<bool> changed_;
};

}  // namespace

std::vector<Displacement> separate(std::vector<Trail> trails, const Spacing& spacing, bool gently,
                                   const Monitor& monitor) {
  Separator separator(trails, spacing, gently ? 0.5f : 1);
  if (!gently) separator.swerve_all(monitor);
  separator.push_all(monitor);
  return separator.displacements();
}

}  // namespace gambol::detail
