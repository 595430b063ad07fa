#pragma once

// The keys of [world], [contacts], [view], the lanes and the parts of plots, each described once, as those of
// elements are. Reading, saving what the window has changed, and the inspector's form follow from the
// description.

#include <functional>
#include <vector>

#include "scene/edit/differences.hpp"
#include "scene/schema.hpp"

namespace phasebox::scene {

template <class Owner>
struct Setting {
  Key key;
  /// Given a value that is present.
  std::function<void(const Field&, const Key&, Reading&, Owner&)> read;
  /// Without it, the window never changes the value behind the file's back.
  std::function<void(const Differences&, const Key&, const Owner& written, const Owner& wanted)> note;
};

template <class Owner>
class SettingList {
 public:
  SettingList(std::initializer_list<Setting<Owner>> settings) : settings_(settings) {}

  /// Changes what the table mentions, and leaves the rest.
  void read(Table& table, Reading& reading, Owner& owner) const {
    for (const auto& [key, read_it, note_it] : settings_) {
      const Field value = key.required ? table.required(key.name) : table[key.name];
      if (value) read_it(value, key, reading, owner);
    }
  }

  void note(const Differences& table, const Owner& written, const Owner& wanted) const {
    for (const auto& [key, read_it, note_it] : settings_) {
      if (note_it) note_it(table, key, written, wanted);
    }
  }

  std::vector<Key> keys() const {
    std::vector<Key> keys;
    keys.reserve(settings_.size());
    for (const Setting<Owner>& setting : settings_) keys.push_back(setting.key);
    return keys;
  }

  /// The same as keys of a kind, which read into a member of its struct.
  template <class Item>
  std::vector<Key> keys_into(Owner Item::* member) const {
    std::vector<Key> keys;
    for (const auto& [key, read_it, note_it] : settings_) {
      keys.emplace_back(key).store = [read_it, member](const Field& value, const Key& self,
                                                       Reading& reading) {
        read_it(value, self, reading, all<Item>(reading.scene).back().*member);
      };
    }
    return keys;
  }

 private:
  std::vector<Setting<Owner>> settings_;
};

const SettingList<World>& world_settings();
const SettingList<Contacts>& contact_settings();
const SettingList<View>& view_settings();

/// Those that [[plot]] and [view.axes.NAME] share.
const SettingList<Axes>& axes_settings();

/// A plot's `over`.
const SettingList<Over>& over_settings();

/// Those that [simulation] and [[lane]] share, and those of [[lane]] alone.
const SettingList<Lane>& stepping_settings();
const SettingList<Lane>& lane_settings();

}  // namespace phasebox::scene
