format: 1
name: chain
description: Three binary variables in a row, X → Y → Z.
source: A lecture example of a factorised joint distribution.
variables:
  X:
    states: [0, 1]
    table: [0.5, 0.5]
  Y:
    states: [0, 1]
    parents: [X]
    table:
      0: [0.1, 0.9]
      1: [0.2, 0.8]
  Z:
    states: [0, 1]
    parents: [Y]
    table:
      0: [0.3, 0.7]
      1: [0.4, 0.6]
questions:
  - ask: What is the joint distribution of X, Y and Z?
    target: [X, Y, Z]
    table:
      [0, 0, 0]: 0.015
      [0, 0, 1]: 0.035
      [0, 1, 0]: 0.180
      [0, 1, 1]: 0.270
      [1, 0, 0]: 0.030
      [1, 0, 1]: 0.070
      [1, 1, 0]: 0.160
      [1, 1, 1]: 0.240
