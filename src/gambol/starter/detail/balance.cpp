#include "gambol/starter/detail/balance.h"

#include "gambol/starter/detail/signal_fit.h"

namespace gambol::detail {
namespace {

constexpr double kGravity = 9.81;
constexpr double kTickSquared = 1.0 / (kTickRate * kTickRate);
constexpr double kPendulum = 1.05;  // Metres from the floor to the centre of mass.
constexpr float kStraightestKnee = 6;
constexpr double kBobFrequency = 3.2;  // Hertz, above which the knees' wishes are smoothed away.
constexpr double kFirm = 1e3;          // Weights of what must hold.
constexpr double kExact = 1e9;

/// What the feet offer on one tick.
struct Support {
  std::array<float, 2> load{};  ///< Each foot's share of the weight. 0 for one in the air.
  std::array<Vec3, 2> ankle;
  std::array<float, 2> straightest{};  ///< The least that each knee may be bent.
  Vec2 centre = Vec2::Zero();          ///< Of pressure.
  float force = 0;                     ///< Upwards, in body weights.
  std::optional<Vec3> carried;         ///< Where the hips are, if that is not up to the feet.

  [[nodiscard]] bool flying() const { return !carried && load[kLeft] + load[kRight] == 0; }
};

void add_footfall(const Footfall& footfall, int side, const Spline& rock, std::span<Support> supports) {
  const float stay = time_of(footfall.up - footfall.down), roll = std::min(stay / 2, 0.35f);
  const float middle =
      std::lerp((footfall.strike.balance + footfall.push.balance) / 2, kStandingBalance, smoothstep(stay - 0.7f));
  const float handover = stay > 1 ? 0.25f : 0.1f;
  for (int tick = std::max(footfall.down, 0); tick <= std::min<int>(footfall.up, supports.size() - 1); ++tick) {
    const float since = time_of(tick - footfall.down), until = time_of(footfall.up - tick);
    const float ahead = middle + (footfall.strike.balance - middle) * std::max(1 - since / roll, 0.0f) +
                        (footfall.push.balance - middle) * std::max(1 - until / roll, 0.0f);
    Support& support = supports[tick];
    support.load[side] = 1e-3f + smoothstep(since / handover) * smoothstep(until / handover);
    support.ankle[side] = planted_foot(footfall, rock, tick).ankle;
    const float leaving = (footfall.push.tiptoe > 0 ? 18 : footfall.push.knee) * (1 - 5 * until);
    support.straightest[side] =
        radians(tick == footfall.down ? footfall.strike.knee : std::max(leaving, kStraightestKnee));
    // Pressure runs towards the big toe, not along the splayed foot.
    const Vec2 along = direction_of(footfall.heading - outwards(side) * radians(8));
    support.centre += support.load[side] * (footfall.place + ahead * along);
  }
}

/// The feet make up for a flight by pressing harder just before and just after it.
void add_forces(std::span<Support> supports) {
  constexpr int kPress = 12;  // Ticks.
  int flown = 0;
  for (int tick = 0; tick < std::ssize(supports); ++tick) {
    if (supports[tick].flying()) {
      ++flown;
      continue;
    }
    supports[tick].force += 1;
    for (int away = 0; flown > 0 && away < kPress; ++away)
      for (const int pressed : {tick + away, tick - flown - 1 - away})
        if (!supports[pressed].flying())
          supports[pressed].force += flown * square(std::sin(kPi * (away + 0.5f) / kPress)) / kPress;
    flown = 0;
  }
}

std::vector<Support> find_supports(const Score& score, std::span<const Pelvis> pelvis) {
  std::vector<Support> supports(score.ticks());
  for (const int side : {kLeft, kRight})
    for (const Footfall& footfall : score.footfalls(side))
      add_footfall(footfall, side, score.channels.sides[side].rock, supports);
  for (int tick = 0; tick < score.ticks(); ++tick) {
    Support& support = supports[tick];
    if (score.carries_hips(tick)) support.carried = score.channels.hips.at(time_of(tick));
    if (support.carried || support.flying()) continue;
    const float total = support.load[kLeft] + support.load[kRight], time = time_of(tick);
    for (float& load : support.load) load /= total;
    support.centre =
        support.centre / total +
        turned({score.channels.shift_left.at(time), score.channels.shift_ahead.at(time)}, pelvis[tick].heading);
  }
  add_forces(supports);
  return supports;
}

/// Three passes of a box filter come close to a Gaussian whose deviation is `radius`.
template <class Value>
void blur(std::vector<Value>& values, int radius) {
  const int last = static_cast<int>(values.size()) - 1;
  for (int pass = 0; pass < 3; ++pass) {
    const std::vector<Value> old = values;
    const auto at = [&](int index) { return old[std::clamp(index, 0, last)]; };
    Value sum = at(-radius);
    for (int index = 1 - radius; index <= radius; ++index) sum += at(index);
    for (int index = 0; index <= last; ++index) {
      values[index] = sum / static_cast<float>(2 * radius + 1);
      sum += at(index + radius + 1) - at(index - radius);
    }
  }
}

Vec3 acceleration(std::span<const Pelvis> pelvis, int tick) {
  tick = std::clamp<int>(tick, 1, pelvis.size() - 2);
  return (pelvis[tick - 1].position - 2 * pelvis[tick].position + pelvis[tick + 1].position) /
         static_cast<float>(kTickSquared);
}

/// The ground pushes along the line from the centre of pressure to the body.
void find_ground_path(std::span<const Support> supports, std::span<Pelvis> pelvis) {
  const int last = static_cast<int>(pelvis.size()) - 1;
  for (const int axis : {0, 1}) {
    SignalFit fit(last + 1);
    for (int tick = 0; tick <= last; ++tick) {
      if (const auto& carried = supports[tick].carried; carried || tick == 0 || tick == last) {
        fit.wish(tick, {1}, (carried ? on_ground(*carried) : supports[tick].centre)[axis], 1);
        continue;
      }
      const double pull = supports[tick].force * kGravity / kPendulum * kTickSquared;
      // The hips lean out less far than the centre of mass: the trunk and the ankles do the rest.
      const Vec2 help = turned(pelvis[tick].tilt.cwiseProduct(Vec2(0.3f, 0.6f)), pelvis[tick].heading) * kPendulum;
      fit.wish(tick - 1, {1, -2 - pull, 1}, -pull * (supports[tick].centre[axis] - help[axis]), 1);
    }
    const std::vector<double> path = fit.solve();
    for (int tick = 0; tick <= last; ++tick) pelvis[tick].position[2 * axis] = static_cast<float>(path[tick]);
  }
}

void turn_pelvis(const Channels& channels, std::span<const Support> supports, std::span<Pelvis> pelvis) {
  std::vector<Vec2> tilts(pelvis.size(), Vec2::Zero());
  for (int tick = 0; tick < std::ssize(pelvis); ++tick)
    if (!supports[tick].carried)
      tilts[tick] = turned(on_ground(acceleration(pelvis, tick)), -pelvis[tick].heading) / static_cast<float>(kGravity);
  blur(tilts, tick_of(0.28f));
  for (int tick = 0; tick < std::ssize(pelvis); ++tick) {
    const float time = time_of(tick);
    Pelvis& own = pelvis[tick];
    own.tilt = tilts[tick].array().atan();
    // People lean into a start far more than they lean back from a stop.
    own.lean = radians(channels.lean.at(time)) + own.tilt.y() * (0.9f + 0.45f * std::tanh(20 * own.tilt.y()));
    own.rotation = heading_rotation(own.heading) * pitched(-radians(channels.recline.at(time))) *
                   rolled(radians(channels.hip_roll.at(time)) - 0.6f * own.tilt.x()) * pitched(0.6f * own.lean) *
                   heading_rotation(radians(channels.hip_turn.at(time)));
  }
}

void find_height(const Channels& channels, std::span<const Support> supports, std::span<Pelvis> pelvis) {
  const int count = static_cast<int>(pelvis.size());
  const double stiffness = std::pow(kTickRate / (2 * kPi * kBobFrequency), 6);
  SignalFit fit(count);
  std::vector<float> ceiling(count, INFINITY);
  for (int tick = 0; tick < count; ++tick) {
    if (tick + 3 < count) fit.wish(tick, {-1, 3, -3, 1}, 0, stiffness);
    if (const auto& carried = supports[tick].carried) {
      fit.wish(tick, {1}, carried->y(), kExact);
      continue;
    }
    if (supports[tick].flying()) fit.wish(tick - 1, {1, -2, 1}, -kGravity * kTickSquared, kExact);
    for (const int side : {kLeft, kRight}) {
      if (supports[tick].load[side] == 0) continue;
      const Vec3 gap = supports[tick].ankle[side] - pelvis[tick].socket(side);
      const auto height = [&](float knee) {
        return pelvis[tick].position.y() + gap.y() +
               std::sqrt(std::max(square(leg_span(knee)) - on_ground(gap).squaredNorm(), 0.0f));
      };
      fit.wish(tick, {1}, height(radians(channels.sides[side].knee.at(time_of(tick)))), supports[tick].load[side]);
      ceiling[tick] = std::min(ceiling[tick], height(supports[tick].straightest[side]));
    }
  }
  // Press the curve down where it outreaches a leg, and let go where it no longer would, until that settles.
  std::vector<double> heights = fit.solve();
  std::vector<int> pressed;
  for (int round = 0; round < 30; ++round) {
    std::vector<int> over;
    for (int tick = 0; tick < count; ++tick)
      if (heights[tick] > ceiling[tick]) over.push_back(tick);
    if (over == pressed) break;
    pressed = std::move(over);
    SignalFit held = fit;
    for (const int tick : pressed) held.wish(tick, {1}, ceiling[tick], kFirm);
    heights = held.solve();
  }
  for (int tick = 0; tick < count; ++tick) pelvis[tick].position.y() = static_cast<float>(heights[tick]);
}

}  // namespace

std::vector<Pelvis> carry_pelvis(const Score& score) {
  std::vector<float> headings(score.ticks());
  for (int tick = 0; tick < score.ticks(); ++tick) headings[tick] = radians(score.channels.heading.at(time_of(tick)));
  blur(headings, tick_of(0.1f));
  std::vector<Pelvis> pelvis(score.ticks());
  for (int tick = 0; tick < score.ticks(); ++tick) pelvis[tick].heading = headings[tick];

  // The path gives the lean, which then moves the path a little.
  const std::vector<Support> supports = find_supports(score, pelvis);
  for (int round = 0; round < 2; ++round) {
    find_ground_path(supports, pelvis);
    turn_pelvis(score.channels, supports, pelvis);
  }
  find_height(score.channels, supports, pelvis);
  return pelvis;
}

}  // namespace gambol::detail
