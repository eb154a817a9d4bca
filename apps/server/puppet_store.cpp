#include "server/puppet_store.h"

#include <chrono>
#include <deque>

#include "gambol/core/files.h"
#include "gambol/draw/picture_file.h"
#include "gambol/puppet/detail/file_parts.h"
#include "gambol/puppet/handles_file.h"
#include "gambol/puppet/puppet_file.h"

namespace gambol::server {
namespace {

namespace fs = std::filesystem;
using puppet::Puppet;
using SharedBytes = std::shared_ptr<const std::string>;

constexpr std::size_t kMostUndoSteps = 200;
constexpr std::size_t kMostIdlePuppets = 4;

/// A puppet as its history keeps it: the pictures are packed, and shared with every step that has the same ones.
struct PackedPuppet {
  SharedBytes photo;
  SharedBytes figure;
  SharedBytes page;
  SharedBytes backdrop;
  Puppet rest;
};

struct PuppetStep {
  std::string label;
  PackedPuppet puppet;
};

SharedBytes shared_with(const SharedBytes& known, const std::string& bytes) {
  return known && *known == bytes ? known : std::make_shared<const std::string>(bytes);
}

bool same_pixels(const Picture& a, const Picture& b) {
  return a.width() == b.width() && std::ranges::equal(a.pixels(), b.pixels());
}

bool same_rig(const std::optional<puppet::Rig>& a, const std::optional<puppet::Rig>& b) {
  if (!a || !b) return !a && !b;
  return a->mesh.vertices == b->mesh.vertices && a->mesh.triangles == b->mesh.triangles &&
         handles_json(a->handles) == handles_json(b->handles);
}

/// By the clock, so that a page which outlives the studio is not told an old number for a new puppet.
std::uint64_t revision_after(std::uint64_t last) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::max<std::uint64_t>(last + 1, std::chrono::duration_cast<std::chrono::milliseconds>(now).count());
}

}  // namespace

class PuppetStore::Open {
 public:
  Open(Folder& folder, std::string path) : folder_(folder), path_(std::move(path)) {}

  PuppetState current() {
    const std::scoped_lock lock(editing_);
    if (!state_.puppet) {
      load();
    } else if (state_.unsaved.empty() && stamp() != seen_) {
      try {
        load();
      } catch (const Error&) {
        seen_ = stamp();  // A file that is gone or damaged takes nothing with it. The next save deals with it.
      }
    }
    return state_;
  }

  PuppetState create(Puppet puppet) {
    const std::scoped_lock lock(editing_);
    PackedPuppet packed = pack(puppet);
    write(puppet, packed, "");
    past_.clear();
    future_.clear();
    become(std::move(puppet), std::move(packed));
    return announce();
  }

  PuppetState edit(std::string label, const Edit& change) {
    const std::scoped_lock lock(editing_);
    if (!state_.puppet) load();
    Puppet changed = *state_.puppet;
    change(changed);
    validate(changed);
    step_to(std::move(changed), std::move(label));
    save(version_);
    return announce();
  }

  PuppetState retrace(bool back) {
    const std::scoped_lock lock(editing_);
    if (!state_.puppet) load();
    std::deque<PuppetStep>& from = back ? past_ : future_;
    if (from.empty()) return state_;
    Puppet puppet = unpack(from.back().puppet);
    (back ? future_ : past_).push_back({from.back().label, packed_});
    become(std::move(puppet), std::move(from.back().puppet));
    from.pop_back();
    save(version_);
    return announce();
  }

  PuppetState settle(bool keep_mine) {
    const std::scoped_lock lock(editing_);
    if (!state_.puppet || !keep_mine) {
      version_.clear();
      load();
      return state_;
    }
    save("*");
    return announce();
  }

  void add_listener(const Subscription& listener) {
    const std::scoped_lock lock(listening_);
    std::erase_if(listeners_, [](const auto& each) { return each.expired(); });
    listeners_.push_back(listener);
  }

  /// Whether closing it loses only its history. Ask it only of one that no thread is using.
  [[nodiscard]] bool is_idle() {
    const std::scoped_lock lock(editing_);
    return state_.unsaved.empty() && listeners().empty();
  }
  [[nodiscard]] std::uint64_t last_change() const { return state_.revision; }

 private:
  using Stamp = std::pair<std::uintmax_t, fs::file_time_type>;

  [[nodiscard]] Stamp stamp() const {
    const fs::path file = folder_.resolve(path_);
    std::error_code missing;
    return {fs::file_size(file, missing), fs::last_write_time(file, missing)};
  }

  void load() {
    const fs::path file = folder_.resolve(path_);
    const Stamp seen = stamp();
    std::string bytes = read_file(file);
    if (std::string version = version_of(bytes); version != version_) {
      step_to(puppet::parse_puppet(std::move(bytes), file), "load from disk");
      version_ = std::move(version);
      announce();
    }
    seen_ = seen;
  }

  [[nodiscard]] PackedPuppet pack(const Puppet& puppet) const {
    const Picture& figure = puppet.cutout.figure;
    const bool same_figure = state_.puppet && same_pixels(figure, state_.puppet->cutout.figure);
    PackedPuppet packed;
    packed.photo = shared_with(packed_.photo, puppet.photo);
    packed.figure = same_figure ? packed_.figure : std::make_shared<const std::string>(encode_png(figure));
    packed.page = shared_with(packed_.page, puppet.page);
    packed.backdrop = shared_with(packed_.backdrop, puppet.backdrop.picture);
    packed.rest.width = puppet.width;
    packed.rest.height = puppet.height;
    packed.rest.hints = puppet.hints;
    packed.rest.cutout.left = puppet.cutout.left;
    packed.rest.cutout.top = puppet.cutout.top;
    packed.rest.backdrop = {puppet.backdrop.kind, puppet.backdrop.colour};
    packed.rest.rig = puppet.rig;
    packed.rest.takes = puppet.takes;
    return packed;
  }

  [[nodiscard]] Puppet unpack(const PackedPuppet& packed) const {
    Puppet puppet = packed.rest;
    puppet.photo = *packed.photo;
    puppet.cutout.figure =
        packed.figure == packed_.figure ? state_.puppet->cutout.figure : decode_picture(*packed.figure);
    puppet.page = *packed.page;
    puppet.backdrop.picture = *packed.backdrop;
    return puppet;
  }

  void step_to(Puppet puppet, std::string label) {
    PackedPuppet packed = pack(puppet);
    if (state_.puppet) past_.push_back({std::move(label), packed_});
    if (past_.size() > kMostUndoSteps) past_.pop_front();
    future_.clear();
    become(std::move(puppet), std::move(packed));
  }

  void become(Puppet puppet, PackedPuppet packed) {
    const Puppet &was = packed_.rest, &now = packed.rest;
    const std::uint64_t revision = state_.revision = revision_after(state_.revision);
    if (packed.photo != packed_.photo) state_.photo_revision = revision;
    if (packed.figure != packed_.figure || packed.page != packed_.page || now.cutout.left != was.cutout.left ||
        now.cutout.top != was.cutout.top)
      state_.figure_revision = revision;
    if (packed.backdrop != packed_.backdrop || now.backdrop.kind != was.backdrop.kind ||
        now.backdrop.colour != was.backdrop.colour)
      state_.backdrop_revision = revision;
    if (!same_rig(now.rig, was.rig)) state_.rig_revision = revision;
    state_.puppet = std::make_shared<const Puppet>(std::move(puppet));
    state_.figure_png = packed.figure;
    state_.unsaved.clear();
    state_.conflict = false;
    packed_ = std::move(packed);
  }

  void write(const Puppet& puppet, const PackedPuppet& packed, std::string_view expected) {
    const std::string text = puppet_json(puppet, *packed.figure);
    version_ = folder_.replace(path_, expected, [&](const fs::path& file) {
      write_file(file, text);
      seen_ = stamp();
    });
  }

  void save(std::string_view expected) {
    state_.unsaved.clear();
    state_.conflict = false;
    try {
      std::error_code unreadable;
      write(*state_.puppet, packed_, fs::exists(folder_.resolve(path_), unreadable) ? expected : "");
    } catch (const Refusal& refusal) {
      state_.unsaved = refusal.what();
      state_.conflict = refusal.status() == 409;
    } catch (const Error& error) {
      state_.unsaved = error.what();
    }
  }

  std::vector<Subscription> listeners() {
    const std::scoped_lock lock(listening_);
    std::vector<Subscription> alive;
    for (const auto& listener : listeners_)
      if (Subscription kept = listener.lock()) alive.push_back(std::move(kept));
    return alive;
  }

  const PuppetState& announce() {
    state_.undoes = past_.empty() ? "" : past_.back().label;
    state_.redoes = future_.empty() ? "" : future_.back().label;
    for (const Subscription& listener : listeners()) (*listener)(state_);
    return state_;
  }

  Folder& folder_;
  std::string path_;

  std::mutex editing_;
  PuppetState state_;  ///< Without a puppet until the file has been read.
  PackedPuppet packed_;
  std::deque<PuppetStep> past_;
  std::deque<PuppetStep> future_;
  std::string version_;  ///< Of the file, as it was last read or written.
  Stamp seen_;

  std::mutex listening_;
  std::vector<std::weak_ptr<const Listener>> listeners_;
};

std::shared_ptr<PuppetStore> PuppetStore::of(Studio& studio) {
  static std::mutex mutex;
  static std::map<const Studio*, std::weak_ptr<PuppetStore>> stores;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<PuppetStore> store = stores[&studio].lock();
  if (!store) stores[&studio] = store = std::make_shared<PuppetStore>(studio.folder);
  return store;
}

std::shared_ptr<PuppetStore::Open> PuppetStore::find(const std::string& path) {
  const std::string name = folder_.name_of(folder_.resolve(path));
  const std::scoped_lock lock(finding_);
  if (const auto found = open_.find(name); found != open_.end()) return found->second;
  // An open puppet holds its photo at full size, so only the last few that were changed are kept.
  std::multimap<std::uint64_t, std::string> idle;
  for (const auto& [other, open] : open_)
    if (open.use_count() == 1 && open->is_idle()) idle.emplace(open->last_change(), other);
  if (idle.size() >= kMostIdlePuppets) open_.erase(idle.begin()->second);
  return open_[name] = std::make_shared<Open>(folder_, name);
}

PuppetState PuppetStore::current(const std::string& path) { return find(path)->current(); }

PuppetState PuppetStore::create(const std::string& path, Puppet puppet) {
  return find(path)->create(std::move(puppet));
}

PuppetState PuppetStore::edit(const std::string& path, std::string label, const Edit& change) {
  return find(path)->edit(std::move(label), change);
}

PuppetState PuppetStore::undo(const std::string& path) { return find(path)->retrace(true); }

PuppetState PuppetStore::redo(const std::string& path) { return find(path)->retrace(false); }

PuppetState PuppetStore::settle(const std::string& path, bool keep_mine) { return find(path)->settle(keep_mine); }

PuppetStore::Subscription PuppetStore::subscribe(const std::string& path, Listener listener) {
  auto subscription = std::make_shared<const Listener>(std::move(listener));
  find(path)->add_listener(subscription);
  return subscription;
}

}  // namespace gambol::server
