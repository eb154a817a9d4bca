#include "gambol/shot/detail/shot_values.h"

namespace gambol::detail {
namespace {

std::string text_of(const JsonValue& value, const std::string& key, const std::string& otherwise) {
  const auto text = value.find(key);
  return text ? text->text() : otherwise;
}

Moment moment_of(const JsonValue& value, double fps) {
  const auto time = time_of(value, fps), from = time_of(value, fps, "from", "from_frame"),
             to = time_of(value, fps, "to", "to_frame");
  const std::string event = text_of(value, "when", "");
  if ((time ? 1 : 0) + (from || to ? 1 : 0) + (event.empty() ? 0 : 1) != 1)
    value.fail("it must say once when it holds",
               R"(give a "time", or "from" and "to", or "when" with a label or a constraint's name)");
  if (from || to) {
    if (!to || *to <= from.value_or(0))
      value.fail("the span has no end after its start", R"(give "to" a later time than "from")");
    return {from.value_or(0), to};
  }
  return {time, {}, event};
}

OffsetRelation offset_of(const JsonValue& value, const Relation& relation, double fps) {
  value.allow_keys(
      {"type", "a", "b", "time", "frame", "from", "to", "from_frame", "to_frame", "when", "offset", "axes"});
  using Axes = OffsetRelation::Axes;
  constexpr std::array kAxes = {Axes::World, Axes::OfA, Axes::OfB, Axes::OfA, Axes::OfB};
  const auto axes = value.find("axes");
  return {moment_of(value, fps), point_of(value["offset"]),
          axes ? kAxes[choice_of(*axes, {"world", relation.a, relation.b, "a", "b"}, "set of axes")] : Axes::World};
}

DurationRelation duration_of(const JsonValue& value) {
  value.allow_keys({"type", "a", "b", "from", "to", "seconds", "b_from", "b_to"});
  const auto seconds = value.find("seconds");
  if (seconds.has_value() == value.find("b").has_value())
    value.fail("a duration needs one length", R"(give either "seconds", or an agent "b" that takes as long)");
  return {text_of(value, "from", "start"), text_of(value, "to", "end"),
          seconds ? std::optional(number_within(*seconds, 0.1, kLatest)) : std::nullopt,
          text_of(value, "b_from", "start"), text_of(value, "b_to", "end")};
}

}  // namespace

Relation read_relation(const JsonValue& value, double fps) {
  value.allow_keys({"type", "a", "b", "time", "frame", "from", "to", "from_frame", "to_frame", "when", "offset", "axes",
                    "mutual", "a_event", "b_event", "delay", "seconds", "b_from", "b_to"});
  const std::vector<std::string> types = {"offset", "facing", "sync", "duration"};
  const std::string& type = types[choice_of(value["type"], types, "relation of type")];
  Relation relation{value["a"].text(), type == "duration" ? text_of(value, "b", "") : value["b"].text()};
  if (type == "offset") {
    relation.rule = offset_of(value, relation, fps);
  } else if (type == "facing") {
    value.allow_keys({"type", "a", "b", "time", "frame", "from", "to", "from_frame", "to_frame", "when", "mutual"});
    const auto mutual = value.find("mutual");
    relation.rule = FacingRelation{moment_of(value, fps), !mutual || mutual->boolean()};
  } else if (type == "sync") {
    value.allow_keys({"type", "a", "b", "a_event", "b_event", "delay"});
    const auto delay = value.find("delay");
    const std::string event = value["a_event"].text();
    relation.rule =
        SyncRelation{event, text_of(value, "b_event", event), delay ? number_within(*delay, -kLatest, kLatest) : 0};
  } else {
    relation.rule = duration_of(value);
  }
  if (relation.a == relation.b && (type == "offset" || type == "facing"))
    value.fail("it relates \"" + relation.a + "\" to itself", "name two agents");
  return relation;
}

}  // namespace gambol::detail
