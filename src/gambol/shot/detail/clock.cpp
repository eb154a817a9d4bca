#include "gambol/shot/detail/clock.h"

#include "gambol/edit/detail/signal.h"
#include "gambol/graph/library.h"

namespace gambol::detail {
namespace {

using Mark = std::pair<double, double>;

double mapped(const std::vector<Mark>& marks, double value, double Mark::* from, double Mark::* to, double last_slope) {
  const auto after = std::upper_bound(marks.begin() + 1, marks.end(), value,
                                      [&](double wanted, const Mark& mark) { return wanted < mark.*from; });
  const Mark& before = *(after - 1);
  const double slope =
      after == marks.end() ? last_slope : ((*after).*to - before.*to) / ((*after).*from - before.*from);
  return before.*to + (value - before.*from) * slope;
}

}  // namespace

void Clock::mark(double time, double frame) {
  if (time > marks_.back().first && frame > marks_.back().second) marks_.emplace_back(time, frame);
}

double Clock::frame_at(double time) const { return mapped(marks_, time, &Mark::first, &Mark::second, kLibraryRate); }
double Clock::time_at(double frame) const {
  return mapped(marks_, frame, &Mark::second, &Mark::first, 1.0 / kLibraryRate);
}

std::vector<float> Clock::sampled(int count, double fps) const {
  // Only the lead over an even clock is eased, so an even clock stays exact.
  std::vector<float> leads(count);
  for (int frame = 0; frame < count; ++frame)
    leads[frame] = static_cast<float>(frame_at(frame / fps) - frame / fps * kLibraryRate);
  leads = blurred(leads, static_cast<float>(0.25 * fps), Ends::Sloped);
  for (int frame = 0; frame < count; ++frame)
    leads[frame] =
        static_cast<float>(frame * (kLibraryRate / fps) + (std::abs(leads[frame]) < 1e-4f ? 0 : leads[frame]));
  return leads;
}

}  // namespace gambol::detail
