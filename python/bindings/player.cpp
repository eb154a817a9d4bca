// The animator. Its calls are short and keep the GIL, so no two threads are ever in one.

#include "bindings/common.h"
#include "gambol/io/animator_scene.h"
#include "gambol/play/animator.h"
#include "gambol/rig/skinning.h"
#include "gambol/starter/game_moves.h"

namespace gambol::python {

template <>
struct WordsOf<RootMotion> {
  static constexpr std::array kWords = {"auto", "none", "straight", "full"};
};

template <>
struct WordsOf<Extrapolation> {
  static constexpr std::array kWords = {"none", "constant", "repeat", "oscillate"};
};

template <>
struct WordsOf<LayerMode> {
  static constexpr std::array kWords = {"additive", "override"};
};

template <>
struct WordsOf<PlayState> {
  static constexpr std::array kWords = {"stopped", "playing", "paused"};
};

template <>
struct WordsOf<CueAction> {
  static constexpr std::array kWords = {"play",     "pause",        "stop",     "seek",       "speed",
                                        "amount",   "fade_in",      "fade_out", "cross_fade", "switch",
                                        "position", "layer_weight", "place"};
};

template <>
struct RecordOf<ClipOptions> {
  static void fields(auto& own, auto field) {
    field("start", own.from);
    field("end", own.to);
    field("root_motion", own.root_motion);
  }
};

template <>
struct RecordOf<Cue> {
  static void fields(auto& own, auto field) {
    field("action", own.action);
    field("name", own.name);
    field("seconds", own.seconds);
    field("value", own.value);
    field("position", own.position);
    field("leave", own.from);
    field("in_step", own.in_step);
  }
};

template <>
struct RecordOf<BakedEvent> {
  static constexpr auto kName = "Event";
  static void fields(auto& own, auto field) {
    field("name", own.name);
    field("animation", own.animation);
    field("time", own.time);
    field("weight", own.weight);
  }
};

/// An animator with its target. The animator points at the target, so that stays where it is.
class BoundAnimator {
 public:
  explicit BoundAnimator(AnimatorFile file)
      : file_(std::move(file)),
        target_(make_target({.character = file_.character, .props = file_.props})),
        animator_(file_.setup) {
    for (const ReachGoal& goal : file_.reaches) reaches_.push_back(&target_->add_goal(goal));
    for (const LookGoal& goal : file_.looks) looks_.push_back(&target_->add_goal(goal));
    animator_.bind(*target_);
    animator_.set_recording(true);
  }

  [[nodiscard]] const Character* character() const { return file_.character.get(); }
  [[nodiscard]] Animator& animator() { return animator_; }

  void add(const std::string& name, const Skeleton& skeleton, const Clip& clip, const ClipOptions& options,
           Extrapolation ending, const std::string& layer) {
    AnimatorFile importer{.character = file_.character};
    Animation& animation =
        import_clip(importer, name, {.skeleton = skeleton, .clips = {clip}}, {.options = options}).animation;
    animator_.add(name, animation.set_ending(ending), layer);
  }

  void add_goal(bool look, const std::string& name, const std::vector<std::string>& joints, const Vec3& target) {
    if (look)
      looks_.push_back(&target_->add_goal(LookGoal{name, joints, target}));
    else
      reaches_.push_back(&target_->add_goal(ReachGoal{name, joints, target}));
  }

  void set_goal(const std::string& name, const std::optional<Vec3>& target, std::optional<Finite> weight) {
    const auto set_among = [&](const auto& goals) {
      const auto goal = std::ranges::find_if(goals, [&](const auto* own) { return own->name == name; });
      if (goal == goals.end()) return false;
      if (target) (*goal)->target = *target;
      if (weight) (*goal)->weight = static_cast<float>(std::clamp(weight->value, 0.0, 1.0));
      return true;
    };
    if (!set_among(reaches_) && !set_among(looks_)) throw Error("there is no goal \"" + name + "\"", "add it first");
  }

  std::vector<BakedEvent> advance_to(Finite time) {
    animator_.advance_to(time.value);
    std::vector<BakedEvent> events;
    for (const AnimationEvent& event : animator_.events())
      events.push_back({std::string(event.name), std::string(event.animation), event.time, event.weight});
    return events;
  }

  NumberArray<float> pose() {
    animator_.advance(0);
    NumberArray<float> poses = no_poses(target_->skeleton().size());
    append_pose(poses, target_->pose());
    return poses;
  }

  NumberArray<float> vertices() {
    animator_.advance(0);
    NumberArray<float> vertices = no_vertices(*character());
    append_vertices(vertices, *character(), target_->pose(), [&](const Part& part) {
      Weights weights = morph_weights(*character(), part, nullptr, 0);
      const Weights& mixed = target_->weights(part.joint);
      std::copy_n(mixed.begin(), std::min(mixed.size(), weights.size()), weights.begin());
      return weights;
    });
    return vertices;
  }

  /// All that has been set up and done, for baking on another thread.
  [[nodiscard]] AnimatorFile snapshot() const {
    AnimatorFile file{.setup = animator_.setup(),
                      .character = file_.character,
                      .props = file_.props,
                      .plant_feet = file_.plant_feet,
                      .baking = file_.baking};
    for (const ReachGoal* goal : reaches_) file.reaches.push_back(*goal);
    for (const LookGoal* goal : looks_) file.looks.push_back(*goal);
    return file;
  }

 private:
  AnimatorFile file_;
  std::unique_ptr<CharacterTarget> target_;
  Animator animator_;
  std::vector<ReachGoal*> reaches_;
  std::vector<LookGoal*> looks_;
};

namespace {

void add_masked_layer(BoundAnimator& own, const std::string& name, LayerMode mode,
                      const std::map<std::string, Finite>& mask, Finite weight) {
  AnimatorLayer layer{name, mode, {}, static_cast<float>(weight.value)};
  for (const auto& [node, share] : mask) layer.mask.push_back({node, static_cast<float>(share.value)});
  own.animator().add_layer(std::move(layer));
}

void add_space(BoundAnimator& own, const std::string& name, const std::vector<std::pair<std::string, Vec2>>& points,
               bool in_step, const std::string& layer) {
  BlendSpace space{.name = name, .in_step = in_step, .layer = layer};
  for (const auto& [animation, at] : points) space.points.push_back({animation, at});
  own.animator().add_blend_space(std::move(space));
}

void give_cue(BoundAnimator& own, Cue cue, std::optional<Finite> time) {
  if (!time) return own.animator().perform(std::move(cue));
  cue.time = time->value;
  own.animator().schedule(std::move(cue));
}

auto baked_mix(const AnimatorFile& file, const std::optional<std::string>& name, std::optional<Finite> fps,
               std::optional<Finite> duration, const Monitor& monitor) {
  BakeOptions options = file.baking;
  if (name) options.name = *name;
  if (fps) options.fps = fps->value;
  if (duration) options.duration = duration->value;
  BakedMix baked = bake(file, options, monitor);
  return std::pair(std::move(baked.clip), std::move(baked.events));
}

}  // namespace

void bind_player(py::module_& module) {
  py::class_<AnimatorFile>(module, "Mix").def("bake", baked_mix, WithoutGil());
  py::class_<BoundAnimator>(module, "Animator")
      .def("character", &BoundAnimator::character, py::return_value_policy::reference_internal)
      .def("add", &BoundAnimator::add)
      .def("add_layer", add_masked_layer)
      .def("add_blend_space", add_space)
      .def("add_goal", &BoundAnimator::add_goal)
      .def("set_goal", &BoundAnimator::set_goal)
      .def("cue", give_cue)
      .def("advance_to", &BoundAnimator::advance_to)
      .def("time", [](BoundAnimator& own) { return own.animator().time(); })
      .def("playback",
           [](BoundAnimator& own, const std::string& name) {
             const Playback& playback = own.animator().playback(name);
             return std::tuple(playback.state(), playback.time(), playback.duration(), playback.fade());
           })
      .def("pose", &BoundAnimator::pose)
      .def("vertices", &BoundAnimator::vertices)
      .def("snapshot", &BoundAnimator::snapshot);
  module
      .def("new_animator",
           [](const Character& character) {
             return std::make_unique<BoundAnimator>(
                 AnimatorFile{.character = std::make_shared<const Character>(character)});
           })
      .def(
          "load_animator",
          [](const Path& file, const Monitor& monitor) {
            return std::make_unique<BoundAnimator>(
                load_animator(file, {.built_in = {{"@starter", starter_with_game_moves}}}, monitor));
          },
          WithoutGil());
}

}  // namespace gambol::python
