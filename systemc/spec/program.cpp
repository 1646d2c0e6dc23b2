#include "spec/program.hpp"

#include <bit>

namespace chiplane {
namespace {

template <class Item>
const Item& repeating(const std::vector<Item>& items, Count number) {
  return items[static_cast<std::size_t>(number) % items.size()];
}

template <class Encoding>
void write_words(const Encoding& instruction, std::span<isa::Word> port) {
  const auto words = std::bit_cast<std::array<isa::Word, kWords<Encoding>>>(instruction);
  std::reverse_copy(words.begin(), words.end(), port.begin());
}

}  // namespace

std::string_view name_of(Queue queue) {
  constexpr PerQueue<std::string_view> kNames{
      {"matrix", "vector", "send", "receive", "load", "store"}};
  return kNames[queue];
}

Count Program::size(Queue queue) const {
  switch (queue) {
    case Queue::Matrix: return std::ssize(matrix);
    case Queue::Vector: return std::ssize(vector);
    default: return std::ssize(transfers[queue]);
  }
}

bool Program::empty() const {
  return std::all_of(kQueues.begin(), kQueues.end(), [&](Queue queue) { return size(queue) == 0; });
}

const Step& Program::step(Queue queue, Count number) const {
  switch (queue) {
    case Queue::Matrix: return repeating(matrix, number);
    case Queue::Vector: return repeating(vector, number);
    default: return transfer(queue, number);
  }
}

const Transfer& Program::transfer(Queue queue, Count number) const {
  return repeating(transfers[queue], number);
}

Count Program::threshold(Queue queue, Count number, Queue other) const {
  const Count wait = step(queue, number).waits[other];
  return wait == Step::kNoWait ? 0 : std::max<Count>(0, number / size(queue) * size(other) + wait);
}

void Program::encode(Queue queue, Count number, std::span<isa::Word> port) const {
  if (queue == Queue::Matrix) {
    write_words(repeating(matrix, number).encoding, port);
  } else if (queue == Queue::Vector) {
    write_words(repeating(vector, number).encoding, port);
  } else {
    const Transfer& move = transfer(queue, number);
    write_words(isa::Transfer{.address = static_cast<isa::Word>(move.address),
                              .bytes = static_cast<isa::Word>(move.remote.bytes())},
                port);
  }
  const auto waits = port.last(kWords<isa::Waits>);
  for (const Queue other : kQueues) {
    waits[static_cast<std::size_t>(other)] =
        static_cast<isa::Word>(threshold(queue, number, other));
  }
}

}  // namespace chiplane
