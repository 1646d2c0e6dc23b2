version: 1
replicas: 2
stages:
  - {chip: 0, cores: 0-2, layers: [a]}
  - chip: 0
    core: 3
    layers:
      - "1"  # output ring
  - {chips: [2, 3], layers: ["c:0", d]}
weights_in_dram: [a]
outputs_in_dram: d
