description: Two chips of 32 x 32 MACs, each with 32 MiB of SRAM and 4 GiB of DRAM
# An imagined design: every value is assumed.
chips: 2
chip:
  clock: 1 GHz
  cores: 1
  exchange: {bandwidth: 32 GB/s, latency: 50 ns}
  array: {kind: tree, rows: 32, cols: 32, load_rows: 1, formats: [int8], winograd: false}
  sram: {size: 32 MiB, banks: 8}
  dram: {size: 4 GiB, bandwidth: 16 GB/s, latency: 100 ns}
link:
  width: 16
  lane_rate: 8 Gb/s
  encoding: 128/130
  payload: 256 B
  header: 16 B
  latency: 100 ns
  credits: 64
  topology: chain
host_link: pcie4-x16
mapping:
  cuts: auto
  resident_weights: true
