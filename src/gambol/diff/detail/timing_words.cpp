#include <fmt/core.h>

#include "gambol/diff/detail/compare_clip.h"
#include "gambol/diff/detail/words.h"

namespace gambol::detail {
namespace {

using Knot = TimeMap::Knot;

constexpr std::size_t kMostPieces = 6;

double speed_between(const Knot& from, const Knot& to) { return (to.before - from.before) / (to.after - from.after); }
double lag_of(const Knot& knot) { return knot.after - knot.before; }
bool is_hold(const Knot& from, const Knot& to) { return speed_between(from, to) < 0.02; }

std::string speed_words(double speed) {
  return fmt::format("{:.{}g} times the speed", speed, std::abs(speed - 1) < 0.01 ? 5 : 3);
}

std::string piece_words(const Knot& from, const Knot& to, double frame) {
  if (is_hold(from, to))
    return fmt::format("the pose at {} s is held {}", time_words(from.before), span_words(from.after, to.after));
  if (to.after - from.after < 1.5 * frame && speed_between(from, to) > 1.5)
    return fmt::format("{} cut out at {} s", lapse_words(lag_of(from) - lag_of(to)), time_words(to.after));
  return fmt::format("{} to {} s now plays {}, at {}", time_words(from.before), time_words(to.before),
                     span_words(from.after, to.after), speed_words(speed_between(from, to)));
}

/// `knots` has no holds at its ends.
std::vector<std::string> map_words(std::span<const Knot> knots, bool curved, double frame, double same_time) {
  const Knot &first = knots.front(), &last = knots.back();
  if (knots.size() <= 2 && std::abs(lag_of(last) - lag_of(first)) <= std::max(same_time, 0.1 * frame)) {
    if (std::abs(lag_of(first)) <= same_time) return {};
    return {shift_words(lag_of(last))};
  }
  if (knots.size() == 2) return {"retimed to " + speed_words(speed_between(first, last))};
  if (curved) {
    const Knot& furthest =
        *std::ranges::max_element(knots, {}, [](const Knot& knot) { return std::abs(lag_of(knot)); });
    return {fmt::format("retimed along a curve, so that what was at {} s is at {} s", time_words(furthest.before),
                        time_words(furthest.after))};
  }
  std::vector<std::string> words;
  for (std::size_t piece = 1; piece < knots.size(); ++piece)
    if (std::abs(lag_of(knots[piece]) - lag_of(knots[piece - 1])) > 0.9 * frame)
      words.push_back("retimed: " + piece_words(knots[piece - 1], knots[piece], frame));
  return words;
}

std::vector<std::string> retime_words(const ClipComparison& clip, double same_time) {
  const double frame = 1 / clip.fps_after;
  const TimeMap rough = clip.alignment.map.simplified(0.3 * frame);
  std::span<const Knot> knots = rough.knots();
  std::vector<std::string> holds;
  if (knots.size() > 2 && is_hold(knots[0], knots[1])) {
    holds.push_back("the first pose is held for " + lapse_words(knots[1].after - knots[0].after));
    knots = knots.subspan(1);
  }
  if (const std::size_t last = knots.size() - 1; last >= 2 && is_hold(knots[last - 1], knots[last])) {
    holds.push_back("the last pose is held for " + lapse_words(knots[last].after - knots[last - 1].after));
    knots = knots.first(last);
  }
  // A corner that lies between two frames takes two knots.
  const bool curved = knots.size() > kMostPieces + 1 ||
                      clip.alignment.map.simplified(0.01 * frame).knots().size() > 2 * rough.knots().size();
  std::vector<std::string> words = map_words(knots, curved, frame, same_time);
  const double moved = clip.start_after - clip.start_before;
  if (std::abs(moved) > same_time && !words.empty() && !words[0].starts_with("shifted"))
    words.push_back("its start is " + shift_words(moved));
  words.insert(words.end(), holds.begin(), holds.end());
  if (words.empty()) words.emplace_back("retimed by less than a frame");
  return words;
}

}  // namespace

std::vector<std::string> timing_words(const ClipComparison& clip, const ClipEnds& ends) {
  const TimeMap& map = clip.alignment.map;
  std::vector<std::string> words;
  if (!map.empty()) words = retime_words(clip, ends.same_time);
  if (clip.thinned) words.push_back(fmt::format("resampled at {:.4g} fps", clip.fps_after));
  const auto add_end = [&](double gained, std::string_view where) {
    // Frames that were laid out anew seldom end just where the old ones did.
    if (std::abs(gained) <= ends.same_time || (!map.empty() && std::abs(gained) < 0.9 / clip.fps_after)) return;
    words.push_back(fmt::format("{} {} the {}", lapse_words(gained), gained > 0 ? "added at" : "trimmed from", where));
  };
  if (ends.start_counts || !map.empty()) add_end(clip.start_before - map.to_before(clip.start_after), "start");
  const double gained = map.to_before(clip.end_after) - clip.end_before;
  if (ends.same_last_pose && map.empty())
    words.push_back(
        fmt::format("retimed to reach its last pose {} {}", lapse_words(gained), gained > 0 ? "later" : "sooner"));
  else
    add_end(gained, "end");
  const double was = clip.end_before - clip.start_before, is = clip.end_after - clip.start_after;
  if (!words.empty() && std::abs(is - was) > ends.same_time && time_words(was) != time_words(is))
    words.back() += fmt::format("; {} s becomes {} s", time_words(was), time_words(is));
  return words;
}

}  // namespace gambol::detail
