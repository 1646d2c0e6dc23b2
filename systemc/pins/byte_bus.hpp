#pragma once

#include <array>
#include <cstdint>
#include <systemc>

namespace chiplane {

/// A bus of `Bytes` bytes, with the first in the lowest bits.
template <int Bytes>
using ByteBus = sc_dt::sc_bv<8 * Bytes>;

template <std::size_t Bytes>
ByteBus<Bytes> to_bus(const std::array<std::uint8_t, Bytes>& bytes) {
  ByteBus<Bytes> bus;
  for (int low = 0; const std::uint8_t byte : bytes) {
    bus.range(low + 7, low) = unsigned{byte};
    low += 8;
  }
  return bus;
}

template <int Bits>
std::array<std::uint8_t, Bits / 8> to_bytes(const sc_dt::sc_bv<Bits>& bus) {
  std::array<std::uint8_t, Bits / 8> bytes{};
  for (int index = 0; index < Bits / 8; ++index) {
    bytes[index] = static_cast<std::uint8_t>(bus.get_word(index / 4) >> 8 * (index % 4));
  }
  return bytes;
}

}  // namespace chiplane
