format: 1
name: cookie
description: One bowl holds 30 vanilla and 10 chocolate cookies, the other 20 of each.
source: The cookie problem, from Downey, Think Bayes.
variables:
  Bowl:
    states: [first bowl, second bowl]
    table: [1/2, 1/2]
  Cookie:
    states: [vanilla, chocolate]
    parents: [Bowl]
    table:
      first bowl: [30/40, 10/40]
      second bowl: [20/40, 20/40]
questions:
  - ask: You draw a vanilla cookie from a bowl picked at random. Which bowl was it?
    target: Bowl
    given: {Cookie: vanilla}
    columns: [prior, likelihood, unnormalized, posterior]
    table:
      first bowl: [1/2, 3/4, 3/8, 3/5]
      second bowl: [1/2, 1/2, 1/4, 2/5]
