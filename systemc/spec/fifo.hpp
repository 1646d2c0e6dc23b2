#pragma once

#include <vector>

namespace chiplane {

/// A queue in one block of memory. Unlike `std::deque` it stops allocating once it has grown, which
/// matters to queues that are short and turn over millions of times.
template <class Item>
class Fifo {
 public:
  bool empty() const { return items_.empty(); }
  Item& front() { return items_[head_]; }
  const Item& front() const { return items_[head_]; }
  auto begin() const { return items_.begin() + static_cast<std::ptrdiff_t>(head_); }
  auto end() const { return items_.end(); }

  void push(Item item) { items_.push_back(std::move(item)); }
  void insert(typename std::vector<Item>::const_iterator before, Item item) {
    items_.insert(before, std::move(item));
  }
  void pop() {
    constexpr std::size_t kWorthMoving = 32;
    if (++head_ == items_.size() || (head_ >= kWorthMoving && 2 * head_ >= items_.size())) {
      items_.erase(items_.begin(), begin());
      head_ = 0;
    }
  }

 private:
  std::vector<Item> items_;
  std::size_t head_ = 0;
};

}  // namespace chiplane
