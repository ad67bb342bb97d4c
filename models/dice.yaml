format: 1
name: dice
description: One of three dice, with 6, 8 and 12 sides, is picked at random and rolled.
source: The dice problem, from Downey, Think Bayes.
variables:
  Die:
    states: [6-sided, 8-sided, 12-sided]
    table: [1/3, 1/3, 1/3]
  Roll:
    states: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
    parents: [Die]
    table:
      6-sided: [1/6, 1/6, 1/6, 1/6, 1/6, 1/6, 0, 0, 0, 0, 0, 0]
      8-sided: [1/8, 1/8, 1/8, 1/8, 1/8, 1/8, 1/8, 1/8, 0, 0, 0, 0]
      12-sided: [1/12, 1/12, 1/12, 1/12, 1/12, 1/12, 1/12, 1/12, 1/12, 1/12, 1/12, 1/12]
questions:
  - ask: The roll is a 1. Which die was it?
    target: Die
    given: {Roll: 1}
    columns: [prior, likelihood, unnormalized, posterior]
    table:
      6-sided: [1/3, 1/6, 1/18, 4/9]
      8-sided: [1/3, 1/8, 1/24, 1/3]
      12-sided: [1/3, 1/12, 1/36, 2/9]
