format: 1
name: monty_hall
description: The host opens, at random, a door that is neither your pick nor the prize's.
source: The Monty Hall problem, as in Downey, Think Bayes.
variables:
  Prize:
    states: [Door 1, Door 2, Door 3]
    table: [1/3, 1/3, 1/3]
  Pick:
    states: [Door 1, Door 2, Door 3]
    table: [1/3, 1/3, 1/3]
  Opened:
    states: [Door 1, Door 2, Door 3]
    parents: [Prize, Pick]
    table:
      [Door 1, Door 1]: [0, 1/2, 1/2]
      [Door 1, Door 2]: [0, 0, 1]
      [Door 1, Door 3]: [0, 1, 0]
      [Door 2, Door 1]: [0, 0, 1]
      [Door 2, Door 2]: [1/2, 0, 1/2]
      [Door 2, Door 3]: [1, 0, 0]
      [Door 3, Door 1]: [0, 1, 0]
      [Door 3, Door 2]: [1, 0, 0]
      [Door 3, Door 3]: [1/2, 1/2, 0]
questions:
  - ask: You pick Door 1, and the host opens Door 3. Where is the prize?
    target: Prize
    background: {Pick: Door 1}
    given: {Opened: Door 3}
    columns: [prior, likelihood, unnormalized, posterior]
    table:
      Door 1: [1/3, 1/2, 1/6, 1/3]
      Door 2: [1/3, 1, 1/3, 2/3]
      Door 3: [1/3, 0, 0, 0]
