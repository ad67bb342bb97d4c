format: 1
name: buys_computer
description: Naive Bayes for who buys a computer, with the frequencies of 14 customers as its tables.
source: "Han and Kamber, Data Mining: Concepts and Techniques (the table, from secondary copies)"
variables:
  buys_computer:
    states: [yes, no]
    table: [9/14, 5/14]
  age:
    states: ["<=30", 31..40, ">40"]
    parents: [buys_computer]
    table:
      yes: [2/9, 4/9, 3/9]
      no: [3/5, 0, 2/5]
  income:
    states: [high, medium, low]
    parents: [buys_computer]
    table:
      yes: [2/9, 4/9, 3/9]
      no: [2/5, 2/5, 1/5]
  student:
    states: [yes, no]
    parents: [buys_computer]
    table:
      yes: [6/9, 3/9]
      no: [1/5, 4/5]
  credit_rating:
    states: [fair, excellent]
    parents: [buys_computer]
    table:
      yes: [6/9, 3/9]
      no: [2/5, 3/5]
questions:
  - ask: Will a student of 30 or under, with a medium income and fair credit, buy a computer?
    target: buys_computer
    given: {age: "<=30", income: medium, student: yes, credit_rating: fair}
    columns: [prior, likelihood, unnormalized, posterior]
    table:
      yes: [9/14, 32/729, 16/567, 1000/1243]
      no: [5/14, 12/625, 6/875, 243/1243]
