format: 1
name: simpson
description: >-
  Simpson's paradox. The drug helps mild and severe cases alike, yet those who take it recover less
  often, because it goes mostly to the severe ones.
source: The numbers are made up, to be easy to work by hand.
variables:
  Severity:
    states: [mild, severe]
    table: [1/2, 1/2]
  Drug:
    states: [yes, no]
    parents: [Severity]
    table:
      mild: [1/4, 3/4]
      severe: [3/4, 1/4]
  Recovery:
    states: [yes, no]
    parents: [Severity, Drug]
    table:
      [mild, yes]: [0.9, 0.1]
      [mild, no]: [0.8, 0.2]
      [severe, yes]: [0.4, 0.6]
      [severe, no]: [0.3, 0.7]
questions:
  - ask: A patient is seen to take the drug. Will they recover?
    target: Recovery
    given: {Drug: yes}
    table:
      yes: [21/40]
      no: [19/40]
  - ask: A patient is seen not to take the drug. Will they recover?
    target: Recovery
    given: {Drug: no}
    table:
      yes: [27/40]
      no: [13/40]
  - ask: A patient is given the drug, whatever their condition. Will they recover?
    target: Recovery
    do: {Drug: yes}
    table:
      yes: [13/20]
      no: [7/20]
  - ask: A patient is denied the drug, whatever their condition. Will they recover?
    target: Recovery
    do: {Drug: no}
    table:
      yes: [11/20]
      no: [9/20]
