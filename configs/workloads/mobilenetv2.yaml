name: mobilenetv2
description: MobileNetV2 on a 224 x 224 image, 301 M MACs
input: [224, 224, 3]

blocks:
  # `mid` is six times the channels that come in. The first block of a stage changes the shape,
  # so it has no skip connection.
  inverted:
    params: {mid, out, stride: 1, skip: true}
    layers:
      - {name: expand, op: conv, out: $mid, kernel: 1, activation: relu6}
      - {name: depthwise, op: conv, out: $mid, groups: $mid, kernel: 3, stride: $stride, pad: 1, activation: relu6}
      - {name: project, op: conv, out: $out, kernel: 1}
      - {name: add, op: add, from: [project, input], when: $skip}

layers:
  - {name: conv1, op: conv, out: 32, kernel: 3, stride: 2, pad: 1, activation: relu6}
  - {name: stage1.0.depthwise, op: conv, out: 32, groups: 32, kernel: 3, pad: 1, activation: relu6}
  - {name: stage1.0.project, op: conv, out: 16, kernel: 1}
  - {name: stage2, block: inverted, repeat: 2, with: {mid: 144, out: 24}, first: {mid: 96, skip: false, stride: 2}}
  - {name: stage3, block: inverted, repeat: 3, with: {mid: 192, out: 32}, first: {mid: 144, skip: false, stride: 2}}
  - {name: stage4, block: inverted, repeat: 4, with: {mid: 384, out: 64}, first: {mid: 192, skip: false, stride: 2}}
  - {name: stage5, block: inverted, repeat: 3, with: {mid: 576, out: 96}, first: {mid: 384, skip: false}}
  - {name: stage6, block: inverted, repeat: 3, with: {mid: 960, out: 160}, first: {mid: 576, skip: false, stride: 2}}
  - {name: stage7, block: inverted, repeat: 1, with: {mid: 960, out: 320, skip: false}}
  - {name: conv2, op: conv, out: 1280, kernel: 1, activation: relu6}
  - {name: avgpool, op: avgpool, kernel: global}
  - {name: fc, op: dense, out: 1000}
