#pragma once

#include <any>
#include <vector>

namespace phasebox::scene {

/// One list for each type of item that it is given. A new kind of element keeps its data here, and so needs
/// no member in Scene.
class Lists {
 public:
  template <class Item>
  const std::vector<Item>& of() const {
    for (const List& list : lists_) {
      if (const auto* items = std::any_cast<std::vector<Item>>(&list.items)) return *items;
    }
    static const std::vector<Item> none;
    return none;
  }

  template <class Item>
  std::vector<Item>& of() {
    using Items = std::vector<Item>;
    for (List& list : lists_) {
      if (auto* items = std::any_cast<Items>(&list.items)) return *items;
    }
    lists_.push_back({Items(), [](const std::any& a, const std::any& b) {
                        return std::any_cast<const Items&>(a) == std::any_cast<const Items&>(b);
                      }});
    return std::any_cast<Items&>(lists_.back().items);
  }

  bool operator==(const Lists&) const = default;

 private:
  struct List {
    std::any items;
    bool (*equal)(const std::any&, const std::any&);

    bool operator==(const List& other) const {
      return items.type() == other.items.type() && equal(items, other.items);
    }
  };

  std::vector<List> lists_;
};

}  // namespace phasebox::scene
