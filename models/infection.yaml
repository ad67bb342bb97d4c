format: 1
name: infection
description: 0.01% of people are infected, and the test is right 85% of the time.
source: A classic exercise on base rates.
variables:
  Infection:
    states: [yes, no]
    table: [0.01%, 99.99%]
  Test:
    states: [positive, negative]
    parents: [Infection]
    table:
      yes: [85%, 15%]
      no: [15%, 85%]
questions:
  - ask: Your test is positive. Are you infected?
    target: Infection
    given: {Test: positive}
    columns: [prior, likelihood, unnormalized, posterior]
    table:
      yes: [0.0001, 0.85, 0.000085, 17/30014]
      no: [0.9999, 0.15, 0.149985, 29997/30014]
  - ask: Your test is negative. Are you infected?
    target: Infection
    given: {Test: negative}
    columns: [prior, likelihood, unnormalized, posterior]
    table:
      yes: [0.0001, 0.15, 0.000015, 1/56662]
      no: [0.9999, 0.85, 0.849915, 56661/56662]
