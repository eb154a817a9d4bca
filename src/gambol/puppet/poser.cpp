#include "gambol/puppet/poser.h"

#include "gambol/puppet/detail/kernel/solver.h"

namespace gambol::puppet {
namespace {

using kernel::Grip;
using kernel::Point;
using kernel::Target;

constexpr float kFarthest = 1e7f;  // Pixels.
constexpr int kSettlingSteps = 24;
constexpr int kSettlingIterations = 600;

// A spring's rate falls from the first to the second as its handle gets floppier, in radians per second.
constexpr float kStiffRate = 36;
constexpr float kLooseRate = 8;
constexpr float kDamping = 0.3f;
constexpr float kSpringStep = 1.0f / 240;
constexpr float kLongestStep = 1;

bool is_usable(float x, float y) { return std::abs(x) < kFarthest && std::abs(y) < kFarthest; }

/// A mass that is drawn to a moving goal. It is damped against the goal, so it does not trail at a steady speed.
struct Spring {
  Point goal;
  Point lag;
  Point velocity;

  void follow(Point new_goal, float seconds, const kernel::HandleFacts& handle) {
    const Point moved = new_goal - goal;
    goal = new_goal;
    if (seconds < 1e-6f) return;
    const Point goal_velocity = moved * (1 / seconds);
    const float rate = 1 / ((1 - handle.floppy) / kStiffRate + handle.floppy / kLooseRate);
    const int steps = 1 + static_cast<int>(seconds / kSpringStep);
    const float step = seconds / static_cast<float>(steps);
    for (int done = 0; done < steps; ++done) {
      velocity -= (lag * rate + (velocity - goal_velocity) * (2 * kDamping)) * (rate * step);
      lag = limited(lag + (velocity - goal_velocity) * step, 2 * handle.leash);
    }
  }

  /// The lag, eased so that it stays within the leash.
  [[nodiscard]] Point shown(float leash) const {
    return lag * (leash / std::sqrt(leash * leash + dot(lag, lag) + 1e-20f));
  }
};

}  // namespace

struct Poser::State {
  explicit State(kernel::Model facts)
      : model(std::make_shared<kernel::Model>(std::move(facts))),
        count(static_cast<int>(model->handles.size())),
        calm(*model),
        swinging(*model),
        targets(count),
        passing(count),
        springs(count),
        images(model->transforms.rows),
        transforms(6 * model->pivots.size()),
        handles(2 * model->handles.size()) {}

  [[nodiscard]] Point on_canvas(Point point) const { return model->centre + point * model->size + place; }
  [[nodiscard]] Point goal(int handle) const { return calm.handle(handle) + place * (1 / model->size); }

  /// The turn and shift that bring the rest pose nearest to the targets.
  [[nodiscard]] std::pair<Point, Point> rigid_fit() const {
    Point from, to, turn;
    float held = 0;
    for (int handle = 0; handle < count; ++handle) {
      if (targets[handle].grip == Grip::Free) continue;
      held += 1;
      from += (model->handles[handle].rest - from) * (1 / held);
      to += (targets[handle].at - to) * (1 / held);
    }
    for (int handle = 0; handle < count; ++handle) {
      const Point arm = model->handles[handle].rest - from;
      if (targets[handle].grip != Grip::Free) turn += (targets[handle].at - to) * Point{arm.x, -arm.y};
    }
    return {unit(turn), to - unit(turn) * from};
  }

  void publish(const kernel::Solver& solver) {
    model->transforms.multiply(solver.pose(), images.data());
    const auto put = [](float*& out, Point point) {
      *out++ = point.x;
      *out++ = point.y;
    };
    float* out = transforms.data();
    for (std::size_t pivot = 0; pivot < model->pivots.size(); ++pivot) {
      const Point x_axis = images[3 * pivot], y_axis = images[3 * pivot + 1], at = model->pivots[pivot];
      put(out, x_axis);
      put(out, y_axis);
      put(out, on_canvas(images[3 * pivot + 2]) - x_axis * at.x - y_axis * at.y);
    }
    out = handles.data();
    for (int handle = 0; handle < count; ++handle) put(out, on_canvas(solver.handle(handle)));
  }

  void stop_springs() {
    for (int handle = 0; handle < count; ++handle) springs[handle] = {.goal = goal(handle)};
    is_swinging = false;
    publish(calm);
  }

  std::shared_ptr<const kernel::Model> model;
  int count;
  kernel::Solver calm;      ///< With floppy handles free: where their springs pull them.
  kernel::Solver swinging;  ///< With them where their springs have got to.
  bool is_swinging = false;
  Point place;
  std::vector<Target> targets;
  std::vector<Target> passing;
  std::vector<Spring> springs;
  std::vector<Point> images;
  std::vector<float> transforms;
  std::vector<float> handles;
};

std::optional<Poser> Poser::open(std::string_view model) {
  std::optional<kernel::Model> facts = kernel::Model::read(model);
  if (!facts) return std::nullopt;
  Poser poser(std::make_unique<State>(std::move(*facts)));
  for (int handle = 0; handle < poser.state_->count; ++handle) poser.release(handle);
  poser.state_->stop_springs();
  return poser;
}

Poser::Poser(std::unique_ptr<State> state) : state_(std::move(state)) {}
Poser::Poser(const Poser& other) : state_(std::make_unique<State>(*other.state_)) {}
Poser::Poser(Poser&&) noexcept = default;
Poser& Poser::operator=(Poser&&) noexcept = default;
Poser::~Poser() = default;

Poser& Poser::operator=(const Poser& other) {
  if (this != &other) *this = Poser(other);
  return *this;
}

bool Poser::hold(int handle, float x, float y) {
  if (handle < 0 || handle >= state_->count || !is_usable(x, y)) return false;
  const kernel::Model& model = *state_->model;
  state_->targets[handle] = {Grip::Held, (Point{x, y} - model.centre) * (1 / model.size)};
  return true;
}

void Poser::release(int handle) {
  if (handle < 0 || handle >= state_->count) return;
  const kernel::HandleFacts& facts = state_->model->handles[handle];
  state_->targets[handle] = {facts.pinned != 0 ? Grip::Pinned : Grip::Free, facts.rest};
}

bool Poser::place(float x, float y) {
  if (is_usable(x, y)) state_->place = {x, y};
  return is_usable(x, y);
}

void Poser::step(float seconds, int iterations) {
  State& state = *state_;
  seconds = seconds > 0 ? std::min(seconds, kLongestStep) : 0;
  state.calm.solve(state.targets, iterations);
  bool trails = false;
  for (int handle = 0; handle < state.count; ++handle) {
    const kernel::HandleFacts& facts = state.model->handles[handle];
    Target& target = state.passing[handle] = state.targets[handle];
    Spring& spring = state.springs[handle];
    if (facts.floppy <= 0) continue;
    spring.follow(state.goal(handle), seconds, facts);
    if (target.grip != Grip::Free) {
      spring.lag = {};
      continue;
    }
    target = {Grip::Trailing, state.calm.handle(handle) + spring.shown(facts.leash)};
    trails = true;
  }
  if (trails) {
    // With fewer than two handles held, a swinging tail would turn the whole figure, so the rest of it stands still.
    const auto is_firm = [](const Target& target) { return target.grip >= Grip::Held; };
    if (std::count_if(state.targets.begin(), state.targets.end(), is_firm) < 2)
      for (int handle = 0; handle < state.count; ++handle)
        if (state.passing[handle].grip == Grip::Free) state.passing[handle] = {Grip::Held, state.calm.handle(handle)};
    if (!state.is_swinging) state.swinging = state.calm;
    state.swinging.solve(state.passing, iterations);
  }
  state.is_swinging = trails;
  state.publish(trails ? state.swinging : state.calm);
}

void Poser::settle() {
  State& state = *state_;
  const auto [rotation, shift] = state.rigid_fit();
  state.calm.restart(rotation, shift);
  // Led there by stages, limbs turn the short way round.
  for (int stage = 1; stage <= kSettlingSteps; ++stage) {
    for (int handle = 0; handle < state.count; ++handle) {
      const Point start = rotation * state.model->handles[handle].rest + shift;
      const auto [grip, end] = state.targets[handle];
      state.passing[handle] = {grip, start + (end - start) * (static_cast<float>(stage) / kSettlingSteps)};
    }
    state.calm.solve(state.passing, kIterations / 2);
  }
  state.calm.solve(state.targets, kSettlingIterations);
  state.stop_springs();
}

std::span<const float> Poser::transforms() const { return state_->transforms; }
std::span<const float> Poser::handles() const { return state_->handles; }

}  // namespace gambol::puppet
