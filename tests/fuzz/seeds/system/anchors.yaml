extends: edge
slow: &slow {width: 4, lane_rate: 2.5 GT/s, encoding: 8b/10b}
link: {<<: *slow, latency: 1e2 ns}
host_link: {preset: pcie4-x16, <<: [*slow]}
chip:
	dram: none
mapping: {cuts: [a, "b"], resident_weights: yes}
