name: mlp
description: Four dense layers on 64 vectors of 256 features, 34 M MACs
input: [8, 8, 256]  # as an image, so that workload.input_size sets the number of vectors

layers:
  - {name: fc1, op: dense, out: 512, activation: relu}
  - {name: fc2, op: dense, out: 256, activation: relu}
  - {name: fc3, op: dense, out: 512, activation: relu}
  - {name: fc4, op: dense, out: 256}
