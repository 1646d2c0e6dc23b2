name: yolov3
description: YOLOv3 on a 416 x 416 image, up to its three heads, 32.9 G MACs
input: [416, 416, 3]

blocks:
  residual:
    params: {narrow, wide}
    layers:
      - {name: reduce, op: conv, out: $narrow, kernel: 1, activation: leaky}
      - {name: conv, op: conv, out: $wide, kernel: 3, pad: 1, activation: leaky}
      - {name: add, op: add, from: [conv, input]}

  # A stage of the Darknet-53 backbone halves the image.
  stage:
    params: {narrow, wide, units}
    layers:
      - {name: down, op: conv, out: $wide, kernel: 3, stride: 2, pad: 1, activation: leaky}
      - {name: unit, block: residual, repeat: $units, with: {narrow: $narrow, wide: $wide}}

  # Each position predicts 3 boxes of 4 coordinates, a confidence and 80 classes. Decoding them is
  # left to the host. The next scale starts from `conv5`.
  head:
    params: {narrow, wide}
    layers:
      - {name: conv1, op: conv, out: $narrow, kernel: 1, activation: leaky}
      - {name: conv2, op: conv, out: $wide, kernel: 3, pad: 1, activation: leaky}
      - {name: conv3, op: conv, out: $narrow, kernel: 1, activation: leaky}
      - {name: conv4, op: conv, out: $wide, kernel: 3, pad: 1, activation: leaky}
      - {name: conv5, op: conv, out: $narrow, kernel: 1, activation: leaky}
      - {name: conv6, op: conv, out: $wide, kernel: 3, pad: 1, activation: leaky}
      - {name: boxes, op: conv, out: 255, kernel: 1}

  merge:
    params: {out, skip}
    layers:
      - {name: reduce, op: conv, out: $out, kernel: 1, activation: leaky}
      - {name: upsample, op: upsample, scale: 2}
      - {name: concat, op: concat, from: [upsample, $skip]}

layers:
  - {name: stem, op: conv, out: 32, kernel: 3, pad: 1, activation: leaky}
  - {name: stage1, block: stage, with: {narrow: 32, wide: 64, units: 1}}
  - {name: stage2, block: stage, with: {narrow: 64, wide: 128, units: 2}}
  - {name: stage3, block: stage, with: {narrow: 128, wide: 256, units: 8}}
  - {name: stage4, block: stage, with: {narrow: 256, wide: 512, units: 8}}
  - {name: stage5, block: stage, with: {narrow: 512, wide: 1024, units: 4}}
  - {name: head1, block: head, with: {narrow: 512, wide: 1024}}
  - {name: merge2, block: merge, from: head1.conv5, with: {out: 256, skip: stage4}}
  - {name: head2, block: head, with: {narrow: 256, wide: 512}}
  - {name: merge3, block: merge, from: head2.conv5, with: {out: 128, skip: stage3}}
  - {name: head3, block: head, with: {narrow: 128, wide: 256}}
