name: resnet18
description: ResNet-18 on a 224 x 224 image, 1.81 G MACs
input: [224, 224, 3]

blocks:
  basic:
    params: {out, stride: 1, project: false}
    layers:
      - {name: conv1, op: conv, out: $out, kernel: 3, stride: $stride, pad: 1, activation: relu}
      - {name: conv2, op: conv, out: $out, kernel: 3, pad: 1}
      - {name: shortcut, op: conv, from: input, out: $out, kernel: 1, stride: $stride, when: $project}
      - {name: add, op: add, from: [conv2, shortcut], activation: relu}

layers:
  - {name: conv1, op: conv, out: 64, kernel: 7, stride: 2, pad: 3, activation: relu}
  - {name: maxpool, op: maxpool, kernel: 3, stride: 2, pad: 1}
  - {name: stage1, block: basic, repeat: 2, with: {out: 64}}
  - {name: stage2, block: basic, repeat: 2, with: {out: 128}, first: {project: true, stride: 2}}
  - {name: stage3, block: basic, repeat: 2, with: {out: 256}, first: {project: true, stride: 2}}
  - {name: stage4, block: basic, repeat: 2, with: {out: 512}, first: {project: true, stride: 2}}
  - {name: avgpool, op: avgpool, kernel: global}
  - {name: fc, op: dense, out: 1000}
