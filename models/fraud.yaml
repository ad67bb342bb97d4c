format: 1
name: fraud
description: Is a credit card being used by a thief?
source: >-
  Heckerman, A Tutorial on Learning with Bayesian Networks. The numbers are the tutorial's, as a
  public implementation of it quotes them.
variables:
  Fraud:
    aliases: [F]
    states: [yes, no]
    table: [0.00001, 0.99999]
  Age:
    aliases: [A]
    states: [<30, 30-50, ">50"]
    table: [0.25, 0.40, 0.35]
  Sex:
    aliases: [S]
    states: [male, female]
    table: [0.5, 0.5]
  Gas:
    aliases: [G]
    description: Gas was bought in the last 24 hours.
    states: [yes, no]
    parents: [Fraud]
    table:
      yes: [0.2, 0.8]
      no: [0.01, 0.99]
  Jewelry:
    aliases: [J]
    description: Jewelry was bought in the last 24 hours.
    states: [yes, no]
    parents: [Fraud, Age, Sex]
    table:
      [yes, any, any]: [0.05, 0.95]
      [no, <30, male]: [0.0001, 0.9999]
      [no, 30-50, male]: [0.0004, 0.9996]
      [no, ">50", male]: [0.0002, 0.9998]
      [no, <30, female]: [0.0005, 0.9995]
      [no, 30-50, female]: [0.002, 0.998]
      [no, ">50", female]: [0.001, 0.999]
questions:
  - ask: The card bought both jewelry and gas in one day. Is it fraud?
    target: Fraud
    given: {Jewelry: yes, Gas: yes}
    columns: [prior, likelihood, unnormalized, posterior]
    table:
      yes: [0.00001, 0.01, 0.0000001, 200000/15499847]
      no: [0.99999, 0.00000765, 0.0000076499235, 15299847/15499847]
  - ask: The card's holder is a man under 30, and it bought jewelry and gas. Is it fraud?
    target: Fraud
    background: {Age: <30, Sex: male}
    given: {Jewelry: yes, Gas: yes}
    columns: [prior, likelihood, unnormalized, posterior]
    table:
      yes: [0.00001, 0.01, 0.0000001, 10000/109999]
      no: [0.99999, 0.000001, 0.00000099999, 99999/109999]
