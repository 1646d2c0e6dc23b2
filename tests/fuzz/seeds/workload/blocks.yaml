name: seed
batch: 2
input: [16, 12, 4]
blocks:
  unit:
    params: {out, stride: 1, skip: true}
    layers:
      - {name: a, op: conv, out: $out, kernel: [3, 1], stride: $stride, pad: same, groups: 2}
      - {op: add, from: [a, input, a], when: $skip, activation: leaky, slope: 0.2}
layers:
  - {name: s, block: unit, repeat: 2, with: {out: 8}, first: {stride: 2, skip: false}}
  - {name: u, op: upsample, scale: 2}
  - {op: concat, from: [u, input]}
  - {op: maxpool, kernel: 2, dilation: 2, pad: [0, 1, 1, 0]}
  - {op: avgpool, kernel: global}
  - {op: flatten}
  - {op: dense, out: 10, activation: relu6}
