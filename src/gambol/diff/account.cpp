#include "gambol/diff/account.h"

#include <fmt/core.h>

#include "gambol/core/text.h"
#include "gambol/diff/detail/words.h"

namespace gambol {
namespace {

using namespace detail;

constexpr std::size_t kMostLines = 12;
constexpr std::size_t kMostSpans = 3;
constexpr std::size_t kMostFindings = 40;

enum Colour { kPlain = 0, kDim = 2, kRed = 31, kGreen = 32, kYellow = 33 };

/// One line, and how much it matters, in metres.
struct Edit {
  std::string joint;
  std::string text;
  float weight = 0;
  std::string lasting;  ///< For an edit of a whole clip: its words with no times, then a line with its amount.
};

float rough_metres(Channel channel, float amount) {
  constexpr float kLever = 0.2f;
  return channel == Channel::Translation ? amount : kLever * (channel == Channel::Rotation ? radians(amount) : amount);
}

std::string deed_words(Channel channel, float amount, std::string_view bound) {
  constexpr std::array<std::string_view, 4> kVerbs = {"moved", "turned", "rescaled by", "changed by"};
  return fmt::format("{} {}{}", kVerbs[static_cast<std::size_t>(channel)], bound, amount_words(channel, amount));
}

class Writer {
 public:
  Writer(const Comparison& comparison, const AccountOptions& options) : all_(comparison), options_(options) {}

  std::string run() {
    write_joints();
    write_rest();
    write_common_edits();
    std::vector<std::string> unchanged;
    for (const ClipComparison& clip : all_.clips) {
      write_clip(clip);
      if (clip.status == ClipStatus::Same && !clip.renamed_from) unchanged.push_back(clip.name);
    }
    const std::size_t shown = limit(kMostFindings);
    for (const Finding& finding : all_.findings | std::views::take(shown)) line(finding.text, kYellow);
    if (all_.findings.size() > shown)
      line(fmt::format("and {} more such differences; --all lists them", all_.findings.size() - shown));
    if (all_.equivalent())
      line("equivalent", kGreen);
    else if (!unchanged.empty())
      line(all_.clips.size() == 1 ? "the motion is the same"
                                  : count_words(unchanged.size(), "clip is", "clips are") + " the same",
           kDim);
    for (const std::string& note : all_.notes) line("note: " + note, kDim);
    return text_;
  }

 private:
  [[nodiscard]] std::size_t limit(std::size_t usual) const { return options_.everything ? INT32_MAX : usual; }

  void line(const std::string& words, Colour colour = kPlain) {
    const std::string safe = printable_words(words);
    text_ += options_.colour && colour != kPlain ? fmt::format("\033[{}m{}\033[0m\n", static_cast<int>(colour), safe)
                                                 : safe + '\n';
  }

  void write_names(std::span<const int> joints, const std::vector<std::string>& known, std::string_view deed,
                   Colour colour) {
    std::vector<std::string> names;
    for (const int joint : joints) names.push_back(known[joint]);
    if (names.size() == 1) line(fmt::format("joint {} {}", names[0], deed), colour);
    if (names.size() > 1)
      line(fmt::format("{} joints {}: {}", names.size(), deed, listed(names, limit(kMostLines))), colour);
  }

  void write_joints() {
    write_names(all_.added, all_.names_after, "added", kGreen);
    write_names(all_.removed, all_.names_before, "removed", kRed);
    const std::size_t shown = limit(kMostLines);
    for (const int joint : all_.renamed | std::views::take(shown))
      line(fmt::format("joint {} renamed {}", all_.names_before[all_.joints.to_before[joint]], all_.names_after[joint]),
           kYellow);
    if (all_.renamed.size() > shown)
      line(fmt::format("and {} more renamed; --all lists them", all_.renamed.size() - shown), kYellow);
    std::map<std::pair<int, int>, std::vector<int>> moves;
    for (const int joint : all_.reparented)
      moves[{all_.parents_before[all_.joints.to_before[joint]], all_.parents_after[joint]}].push_back(joint);
    for (const auto& [parents, joints] : moves)
      write_names(
          joints, all_.names_after,
          fmt::format("reparented from {} to {}", parents.first < 0 ? "the scene" : all_.names_before[parents.first],
                      parents.second < 0 ? "the scene" : all_.names_after[parents.second]),
          kYellow);
  }

  [[nodiscard]] std::string parent_words(int joint) const {
    return std::ranges::binary_search(all_.reparented, joint) ? " against its new parent" : "";
  }

  /// The largest in the skeleton's order, and the names of the rest.
  void write_edits(const std::string& title, const std::vector<Edit>& edits) {
    std::vector<std::size_t> order(edits.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t index) { return edits[index].weight; });
    const std::size_t shown = edits.size() <= limit(kMostLines) + 2 ? edits.size() : kMostLines;
    std::ranges::sort(std::span(order).first(shown));
    std::vector<std::string> rest;
    for (std::size_t place = 0; place < order.size(); ++place) {
      const Edit& edit = edits[order[place]];
      if (place < shown) line(fmt::format("{}: {} {}", title, edit.joint, edit.text));
      if (place >= shown && std::ranges::find(rest, edit.joint) == rest.end()) rest.push_back(edit.joint);
    }
    if (!rest.empty()) line(fmt::format("{}: smaller changes in {}; --all lists them", title, listed(rest, 4)));
  }

  void write_rest() {
    std::vector<Edit> edits;
    int last = -1;
    for (const RestChange& change : all_.rest) {
      const std::string deed = (change.tip ? "has its end " : "") + deed_words(change.channel, change.amount, "");
      if (change.joint != last) edits.push_back({all_.names_after[change.joint]});
      edits.back().text += (change.joint == last ? " and " : "") + deed;
      edits.back().weight += rough_metres(change.channel, change.amount);
      last = change.joint;
      if (&change == &all_.rest.back() || (&change)[1].joint != last) edits.back().text += parent_words(last);
    }
    write_edits("rest pose", edits);
  }

  /// The spans of one channel. Gaps of a few frames are where a difference dips under the tolerance.
  [[nodiscard]] std::string when_words(const ClipComparison& clip, std::span<const Change> changes) const {
    std::vector<DifferingSpan> spans;
    for (const Change& change : changes) {
      if (spans.empty() || change.span.from - spans.back().to > (options_.everything ? 0 : 0.11))
        spans.push_back(change.span);
      spans.back().to = change.span.to;
    }
    if (clip.start_after == clip.end_after) return "";
    if (spans.size() > limit(kMostSpans))
      return fmt::format(" in {} spans {}", spans.size(), span_words(spans.front().from, spans.back().to));
    std::string words;
    for (const DifferingSpan& span : spans) words += (words.empty() ? " " : " and ") + span_words(span.from, span.to);
    return words;
  }

  [[nodiscard]] Edit edit_of(const ClipComparison& clip, std::span<const Change> changes) const {
    const Change& largest =
        *std::ranges::max_element(changes, {}, [](const Change& change) { return change.span.max; });
    Edit edit{all_.names_after[largest.joint],
              deed_words(largest.channel, largest.span.max, clip.start_after == clip.end_after ? "" : "up to "),
              rough_metres(largest.channel, largest.span.max)};
    if (largest.channel == Channel::Weights)
      edit.text = fmt::format("morph {} {}", largest.target.empty() ? "weights" : largest.target, edit.text);
    edit.text += parent_words(largest.joint);
    if (largest.span.from <= clip.alignment.from && largest.span.to >= clip.alignment.to)
      edit.lasting = fmt::format("{} {}\n{:.3g}", edit.joint, edit.text, largest.span.max);
    edit.text += when_words(clip, changes);
    if (largest.delay) edit.text += ", because it is " + shift_words(*largest.delay);
    if (!largest.effect) return edit;
    edit.weight = std::max(edit.weight, largest.effect->metres);
    if (!largest.follows_parent)
      edit.text += fmt::format("; {} moves {}", largest.effect->part, length_words(largest.effect->metres));
    return edit;
  }

  [[nodiscard]] std::vector<Edit> edits_of(const ClipComparison& clip) const {
    std::vector<Edit> edits;
    for (auto first = clip.changes.begin(); first != clip.changes.end();) {
      const auto last = std::find_if(first, clip.changes.end(), [&](const Change& change) {
        return change.joint != first->joint || change.channel != first->channel;
      });
      if (!first->follows_rest) edits.push_back(edit_of(clip, {first, last}));
      first = last;
    }
    return edits;
  }

  /// A change of the rig shows in every clip alike, and is told once.
  void write_common_edits() {
    constexpr std::size_t kSeveralClips = 3;
    std::map<std::string, std::vector<std::string>> clips;
    std::vector<Edit> first_seen;
    for (const ClipComparison& clip : all_.clips)
      for (const Edit& edit : edits_of(clip)) {
        if (edit.lasting.empty()) continue;
        if (clips[edit.lasting].empty()) first_seen.push_back(edit);
        clips[edit.lasting].push_back(clip.name);
      }
    std::map<std::string, std::vector<Edit>> by_title;
    for (Edit& edit : first_seen) {
      const std::vector<std::string>& names = clips[edit.lasting];
      if (names.size() < kSeveralClips || options_.everything) continue;
      told_.insert(edit.lasting);
      edit.text = edit.lasting.substr(0, edit.lasting.rfind('\n')).substr(edit.joint.size() + 1) + " throughout";
      by_title[names.size() == all_.clips.size() ? "every clip" : listed(names, 99)].push_back(edit);
    }
    for (const auto& [title, edits] : by_title) write_edits(title, edits);
  }

  void write_changes(const ClipComparison& clip) {
    std::vector<Edit> edits = edits_of(clip);
    const bool only_rest = edits.empty();
    std::erase_if(edits, [&](const Edit& edit) { return told_.contains(edit.lasting); });
    std::set<int> following;
    for (const Change& change : clip.changes)
      if (change.follows_rest) following.insert(change.joint);
    if (clip.thinned && !options_.everything && !edits.empty()) {
      const Edit& worst = *std::ranges::max_element(edits, {}, &Edit::weight);
      return line(fmt::format("{}: only detail between the new frames is lost; at worst {} {}", clip.name, worst.joint,
                              worst.text));
    }
    write_edits(clip.name, edits);
    if (!following.empty() && (only_rest || options_.everything))
      line(fmt::format("{}: {} the new rest pose", clip.name,
                       count_words(following.size(), "joint keeps", "joints keep")),
           kDim);
  }

  void write_clip(const ClipComparison& clip) {
    if (clip.status == ClipStatus::Added)
      return line(fmt::format("clip {} added ({} s)", clip.name, time_words(clip.end_after - clip.start_after)),
                  kGreen);
    if (clip.status == ClipStatus::Removed) return line(fmt::format("clip {} removed", clip.name), kRed);
    if (clip.renamed_from) line(fmt::format("clip {} renamed {}", *clip.renamed_from, clip.name), kYellow);
    for (const std::string& words : clip.timing) line(clip.name + ": " + words, kYellow);
    write_changes(clip);
    for (const std::string& words : clip.labels) line(clip.name + ": " + words);
  }

  const Comparison& all_;
  const AccountOptions& options_;
  std::string text_;
  std::set<std::string> told_;
};

}  // namespace

std::string account(const Comparison& comparison, const AccountOptions& options) {
  return Writer(comparison, options).run();
}

}  // namespace gambol
