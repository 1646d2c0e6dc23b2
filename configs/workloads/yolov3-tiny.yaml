name: yolov3-tiny
description: YOLOv3-tiny on a 416 x 416 image, up to its two heads, 2.78 G MACs
input: [416, 416, 3]

blocks:
  stage:
    params: {out, stride: 2}
    layers:
      - {name: conv, op: conv, out: $out, kernel: 3, pad: 1, activation: leaky}
      - {name: pool, op: maxpool, kernel: 2, stride: $stride, pad: same}

  # Each position predicts 3 boxes of 4 coordinates, a confidence and 80 classes. Decoding them is
  # left to the host.
  head:
    params: {wide}
    layers:
      - {name: conv, op: conv, out: $wide, kernel: 3, pad: 1, activation: leaky}
      - {name: boxes, op: conv, out: 255, kernel: 1}

layers:
  - {name: stage1, block: stage, with: {out: 16}}
  - {name: stage2, block: stage, with: {out: 32}}
  - {name: stage3, block: stage, with: {out: 64}}
  - {name: stage4, block: stage, with: {out: 128}}
  - {name: stage5, block: stage, with: {out: 256}}
  - {name: stage6, block: stage, with: {out: 512, stride: 1}}
  - {name: conv7, op: conv, out: 1024, kernel: 3, pad: 1, activation: leaky}
  - {name: neck, op: conv, out: 256, kernel: 1, activation: leaky}
  - {name: head1, block: head, with: {wide: 512}}
  - {name: reduce, op: conv, from: neck, out: 128, kernel: 1, activation: leaky}
  - {name: upsample, op: upsample, scale: 2}
  - {name: concat, op: concat, from: [upsample, stage5.conv]}
  - {name: head2, block: head, with: {wide: 256}}
