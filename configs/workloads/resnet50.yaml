name: resnet50
description: ResNet-50 v1.5 on a 224 x 224 image, 4.09 G MACs
input: [224, 224, 3]

blocks:
  # Version 1.5 strides in the 3 x 3 convolution, where the original strides in the first.
  bottleneck:
    params: {mid, out, stride: 1, project: false}
    layers:
      - {name: conv1, op: conv, out: $mid, kernel: 1, activation: relu}
      - {name: conv2, op: conv, out: $mid, kernel: 3, stride: $stride, pad: 1, activation: relu}
      - {name: conv3, op: conv, out: $out, kernel: 1}
      - {name: shortcut, op: conv, from: input, out: $out, kernel: 1, stride: $stride, when: $project}
      - {name: add, op: add, from: [conv3, shortcut], activation: relu}

layers:
  - {name: conv1, op: conv, out: 64, kernel: 7, stride: 2, pad: 3, activation: relu}
  - {name: maxpool, op: maxpool, kernel: 3, stride: 2, pad: 1}
  - {name: stage1, block: bottleneck, repeat: 3, with: {mid: 64, out: 256}, first: {project: true}}
  - {name: stage2, block: bottleneck, repeat: 4, with: {mid: 128, out: 512}, first: {project: true, stride: 2}}
  - {name: stage3, block: bottleneck, repeat: 6, with: {mid: 256, out: 1024}, first: {project: true, stride: 2}}
  - {name: stage4, block: bottleneck, repeat: 3, with: {mid: 512, out: 2048}, first: {project: true, stride: 2}}
  - {name: avgpool, op: avgpool, kernel: global}
  - {name: fc, op: dense, out: 1000}
