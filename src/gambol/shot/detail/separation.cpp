#include "gambol/shot/detail/separation.h"

#include <map>

#include "gambol/edit/detail/signal.h"
#include "gambol/shot/detail/obstacles.h"

namespace gambol::detail {
namespace {

constexpr int kBlock = 16;             // Frames that share a box in the search for brushes.
constexpr float kStorey = 1.5f;        // Metres between floors on which agents can't meet.
constexpr double kMeetingSeconds = 2;  // To each side of a relation.
constexpr int kMostRounds = 150;
constexpr int kPatience = 12;  // Pushes after which two trails try passing on the other side.

/// A way to give: sideways, or ahead and behind.
struct Give {
  float reach;     ///< Metres of a walk over which a push fades.
  float share;     ///< Of a push, against the other way.
  float steepest;  ///< Metres of displacement for each metre of path.
};
constexpr std::array<Give, 2> kGives = {{{3.2f, 1, 0.7f}, {6, 0.6f, 0.24f}}};

class BrushFinder {
 public:
  BrushFinder(std::span<const Trail> trails, const Spacing& spacing) : trails_(trails), spacing_(spacing) {
    for (const Trail& trail : trails) frames_ = std::max(frames_, static_cast<int>(trail.points.size()));
  }

  /// Only brushes of a trail that is marked in `changed`.
  [[nodiscard]] std::vector<Brush> find(const std::vector<bool>& changed) const {
    std::vector<Brush> near;
    for (int first = 0; first < frames_ && spacing_.radius > 0; first += kBlock) find_in_block(first, changed, near);
    for (int trail = 0; trail < std::ssize(trails_) && spacing_.obstacles != nullptr; ++trail)
      for (int frame = 0; frame < std::ssize(trails_[trail].points) && changed[trail]; ++frame)
        if (const float distance = spacing_.obstacles->nearest(trails_[trail].points[frame]).distance;
            distance < spacing_.obstacles->clearance() + spacing_.margin)
          near.push_back({trail, -1, frame, distance});
    std::ranges::sort(near, {}, [](const Brush& brush) { return std::tuple(brush.a, brush.b, brush.frame); });
    std::vector<Brush> brushes;
    for (std::size_t index = 0; index < near.size(); ++index) {
      const Brush &own = near[index], &before = near[index == 0 ? 0 : index - 1];
      if (index == 0 || own.a != before.a || own.b != before.b || own.frame != before.frame + 1)
        brushes.push_back(own);
      else if (own.distance < brushes.back().distance)
        brushes.back() = own;
    }
    return brushes;
  }

 private:
  [[nodiscard]] bool can_meet(int a, int b, int frame) const {
    const auto level = [&](const Trail& trail) {
      return trail.levels.empty() ? 0 : trail.levels[std::min<std::size_t>(frame, trail.levels.size() - 1)];
    };
    return std::abs(level(trails_[a]) - level(trails_[b])) < kStorey &&
           std::ranges::none_of(
               spacing_.meetings,
               [&](const Meeting& meeting) {
                 return std::minmax(meeting.a, meeting.b) == std::minmax(a, b) &&
                        std::abs(meeting.frame - frame) < kMeetingSeconds * spacing_.fps &&
                        (trails_[a].at(meeting.frame) - trails_[b].at(meeting.frame)).norm() <
                            spacing_.radius + 2 * spacing_.margin;
               });
  }

  void find_in_block(int first, const std::vector<bool>& changed, std::vector<Brush>& near) const {
    const int last = std::min(first + kBlock, frames_);
    const float radius = spacing_.radius + spacing_.margin;
    std::vector<std::pair<Eigen::AlignedBox2f, int>> boxes(trails_.size());
    for (int trail = 0; trail < std::ssize(trails_); ++trail) {
      auto& [box, index] = boxes[trail];
      index = trail;
      for (int frame = first; frame < last; ++frame) box.extend(trails_[trail].at(frame));
      box.max().array() += radius;
    }
    std::ranges::sort(boxes, {}, [](const auto& entry) { return entry.first.min().x(); });
    for (auto one = boxes.begin(); one != boxes.end(); ++one)
      for (auto other = one + 1; other != boxes.end() && other->first.min().x() <= one->first.max().x(); ++other) {
        const auto [a, b] = std::minmax(one->second, other->second);
        if ((!changed[a] && !changed[b]) || !one->first.intersects(other->first)) continue;
        for (int frame = first; frame < last; ++frame)
          if (const float squared = (trails_[a].at(frame) - trails_[b].at(frame)).squaredNorm();
              squared < square(radius) && can_meet(a, b, frame))
            near.push_back({a, b, frame, std::sqrt(squared)});
      }
  }

  std::span<const Trail> trails_;
  const Spacing& spacing_;
  int frames_ = 0;
};

/// A trail that yields to pushes as a smooth curve would, and not at all at its pins.
class Band {
 public:
  Band(Trail& trail, double fps, float effort) : trail_(trail), effort_(effort) {
    const int count = static_cast<int>(trail.points.size());
    if (trail.pinned.empty() || count < 3) return;
    const std::vector<Vec2> steady = steadied(trail.points, fps);
    along_.assign(count, 0);
    for (int frame = 1; frame < count; ++frame)
      along_[frame] = along_[frame - 1] + (steady[frame] - steady[frame - 1]).norm();
    for (int frame = 0; frame < count; ++frame) {
      const auto [first, last] = within(frame, 0.5f);
      ahead_.emplace_back((steady[std::min(last, count - 1)] - steady[std::max(first - 1, 0)]).normalized());
      const int before = std::max(frame - 1, 0), after = std::min(frame + 1, count - 1);
      paces_.push_back(std::max((along_[after] - along_[before]) * static_cast<float>(fps) / 2 / 1.4f, 1.0f));
    }
    std::vector<int> on_time = trail.pinned;
    on_time.insert(on_time.end(), trail.on_time.begin(), trail.on_time.end());
    ways_ = {Way{mobility(trail.pinned, 0), std::vector<float>(count)},
             Way{mobility(on_time, 1), std::vector<float>(count)}};
  }

  /// Metres that a frame moves in `direction` for a unit push that way, by each way of giving.
  [[nodiscard]] Vec2 yield(int frame, const Vec2& direction) const {
    if (frame >= std::ssize(along_)) return Vec2::Zero();
    const auto of = [&](int way) {
      return kGives[way].share * square(ways_[way].mobility[frame] * axis(way, frame).dot(direction));
    };
    return {of(0), of(1)};
  }

  /// Moves a frame by `metres` in `direction`, by one way of giving, or as far as it can without strain.
  float give(int way, int frame, const Vec2& direction, float metres) {
    if (metres < 1e-5f) return 0;
    Way& own = ways_[way];
    const float reach = kGives[way].reach * paces_[frame];
    const float size = metres / (own.mobility[frame] * axis(way, frame).dot(direction));
    const auto [first, last] = within(frame, reach);
    bump_.resize(last - first);
    float share = 1;
    for (int other = first; other < last; ++other) {
      const float apart = std::abs(along_[other] - along_[frame]) / reach;
      bump_[other - first] = size * own.mobility[other] * square(square(1 - apart)) * (4 * apart + 1);  // Wendland's.
      if (other == first) continue;
      const float added = bump_[other - first] - bump_[other - first - 1],
                  slope = own.offset[other] - own.offset[other - 1];
      const float most = effort_ * kGives[way].steepest * (along_[other] - along_[other - 1]) + 1e-5f;
      if (std::abs(slope + share * added) > most && added != 0)
        share = std::clamp((std::copysign(most, added) - slope) / added, 0.0f, share);
    }
    for (int other = first; other < last && share > 0; ++other) {
      own.offset[other] += share * bump_[other - first];
      trail_.points[other] += share * bump_[other - first] * axis(way, other);
    }
    moved_ = moved_ || share > 0;
    return share * metres;
  }

  [[nodiscard]] Displacement displacement() const {
    if (!moved_) return {};
    Displacement result{.ahead = ways_[1].offset};
    for (int frame = 0; frame < std::ssize(along_); ++frame)
      result.moves.emplace_back(ways_[0].offset[frame] * axis(0, frame) + ways_[1].offset[frame] * axis(1, frame));
    return result;
  }

 private:
  struct Way {
    std::vector<float> mobility, offset;
  };

  [[nodiscard]] Vec2 axis(int way, int frame) const { return way == 0 ? left_of(ahead_[frame]) : ahead_[frame]; }

  /// The frames within `metres` of one, along the trail.
  [[nodiscard]] std::pair<int, int> within(int frame, float metres) const {
    return {std::ranges::lower_bound(along_, along_[frame] - metres) - along_.begin(),
            std::ranges::upper_bound(along_, along_[frame] + metres) - along_.begin()};
  }

  /// 0 at a pin and 1 far from any. It is level at a pin, but for the ends, where the heading and pace are free.
  [[nodiscard]] std::vector<float> mobility(const std::vector<int>& pins, int way) const {
    const int count = static_cast<int>(along_.size());
    std::vector<float> free(count, 1);
    for (const int pin : pins) {
      const bool open_end = (pin == 0 && !trail_.faced_ends[0]) || (pin == count - 1 && !trail_.faced_ends[1]);
      const float reach = 0.7f * kGives[way].reach * paces_[pin];
      const auto [first, last] = within(pin, reach);
      for (int frame = first; frame < last; ++frame) {
        const float apart = std::abs(along_[frame] - along_[pin]) / reach;
        free[frame] = std::min(free[frame], open_end ? apart * (2 - apart) : smoothstep(apart));
      }
    }
    return free;
  }

  Trail& trail_;
  float effort_;
  std::vector<float> along_, paces_, bump_;
  std::vector<Vec2> ahead_;
  std::array<Way, 2> ways_;
  bool moved_ = false;
};

class Separator {
 public:
  Separator(std::vector<Trail>& trails, const Spacing& spacing, float effort) : trails_(trails), spacing_(spacing) {
    bands_.reserve(trails.size());
    for (Trail& trail : trails) bands_.emplace_back(trail, spacing.fps, effort);
  }

  std::vector<Displacement> run(const Monitor& monitor) {
    const BrushFinder finder(trails_, spacing_);
    changed_.assign(trails_.size(), true);
    for (int round = 0; round < kMostRounds; ++round) {
      monitor.progress("keeping apart", static_cast<double>(round) / kMostRounds);
      const std::vector<Brush> brushes = finder.find(changed_);
      if (brushes.empty()) break;
      changed_.assign(trails_.size(), false);
      for (const Brush& brush : brushes) brush.b < 0 ? leave_obstacle(brush) : part(brush);
    }
    std::vector<Displacement> result(bands_.size());
    std::ranges::transform(bands_, result.begin(), &Band::displacement);
    return result;
  }

 private:
  /// Shares `metres` of separation between the ways in which the trails can give. What one can't, the others make up.
  void push(const Brush& brush, const Vec2& direction, float metres) {
    Vec4 yields = Vec4::Zero();
    yields.head<2>() = bands_[brush.a].yield(brush.frame, direction);
    if (brush.b >= 0) yields.tail<2>() = bands_[brush.b].yield(brush.frame, direction);
    for (int pass = 0; pass < 2 && metres > 1e-3f && yields.sum() > 1e-4f; ++pass) {
      const Vec4 shares = yields * (metres / yields.sum());
      for (int part = 0; part < 4; ++part) {
        const int trail = part < 2 ? brush.a : brush.b;
        if (yields[part] == 0) continue;
        const float given =
            bands_[trail].give(part % 2, brush.frame, part < 2 ? direction : Vec2(-direction), shares[part]);
        if (given < 0.99f * shares[part]) yields[part] = 0;
        if (given > 0) changed_[trail] = true;
        metres -= given;
      }
    }
  }

  void part(const Brush& brush) {
    const Trail &a = trails_[brush.a], &b = trails_[brush.b];
    const auto apart_on = [&](int frame) -> Vec2 { return a.at(std::max(frame, 0)) - b.at(std::max(frame, 0)); };
    const float wanted = spacing_.radius + spacing_.margin;
    const Vec2 apart = apart_on(brush.frame);
    if (apart.norm() >= wanted) return;
    // Two who pass each other can only part across the line on which they do.
    const int near = static_cast<int>(spacing_.fps / 6);
    const Vec2 passing = apart_on(brush.frame + near) - apart_on(brush.frame - near);
    const bool pass = passing.norm() > 0.1f && std::abs(passing.normalized().dot(apart)) < 0.3f * wanted;
    Vec2 direction = pass || apart.norm() < 1e-3f ? left_of(passing.isZero() ? Vec2::UnitX() : passing.normalized())
                                                  : apart.normalized();
    if (direction.dot(apart) < 0) direction = -direction;
    const int tries = ++tries_[{brush.a, brush.b}];
    if (pass && tries % kPatience == 0 && apart.norm() < wanted - 0.03f) direction = -direction;
    push(brush, direction, 1.1f * (wanted - direction.dot(apart)) + 0.01f);
    // Both are looked at again, even if neither could give: the other side is still to be tried.
    if (tries < 4 * kPatience) changed_[brush.a] = true;
  }

  void leave_obstacle(const Brush& brush) {
    const Obstacles& obstacles = *spacing_.obstacles;
    const Trail& trail = trails_[brush.a];
    Obstacles::Nearest nearest = obstacles.nearest(trail.at(brush.frame));
    const float missing = obstacles.clearance() + spacing_.margin - nearest.distance;
    // Inside, the way out is the way that it came in.
    for (int frame = brush.frame; frame >= 0 && nearest.away.isZero(); --frame)
      nearest = obstacles.nearest(trail.at(frame));
    if (missing > 0) push(brush, nearest.away, 1.1f * missing + 0.01f);
  }

  std::vector<Trail>& trails_;
  const Spacing& spacing_;
  std::vector<Band> bands_;
  std::vector<bool> changed_;
  std::map<std::pair<int, int>, int> tries_;
};

}  // namespace

std::vector<Vec2> steadied(const std::vector<Vec2>& points, double fps) {
  return blurred(points, static_cast<float>(0.3 * fps), Ends::Sloped);
}

std::vector<Brush> find_brushes(std::span<const Trail> trails, const Spacing& spacing) {
  return BrushFinder(trails, spacing).find(std::vector<bool>(trails.size(), true));
}

std::vector<Displacement> separate(std::vector<Trail> trails, const Spacing& spacing, float effort,
                                   const Monitor& monitor) {
  return Separator(trails, spacing, effort).run(monitor);
}

}  // namespace gambol::detail
