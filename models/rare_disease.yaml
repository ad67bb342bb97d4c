format: 1
name: rare_disease
description: One person in 10,000 has a disease, and the test is right 99% of the time.
source: A classic exercise on base rates.
variables:
  Disease:
    states: [yes, no]
    table: [1/10000, 9999/10000]
  Test:
    states: [positive, negative]
    parents: [Disease]
    table:
      yes: [99%, 1%]
      no: [1%, 99%]
questions:
  - ask: Your test is positive. Do you have the disease?
    target: Disease
    given: {Test: positive}
    columns: [prior, likelihood, unnormalized, posterior]
    table:
      yes: [0.0001, 0.99, 0.000099, 1/102]
      no: [0.9999, 0.01, 0.009999, 101/102]
