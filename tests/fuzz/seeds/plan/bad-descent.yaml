stages:
  - {chip: 1, layers: [a, "1"]}
  - {chip: 0, layers: ["c:0", d]}
