name: Customer email
description: A reply to a customer's question or complaint.
criteria:
  - name: Length
    must: true
    check: {kind: words, max: 180}
  - name: Answers first
    weight: 2
    description: The answer or the decision comes in the first two sentences after the greeting.
  - name: Promises only what is known
    must: true
    weight: 3
    description: Every refund, date and commitment comes from the task or the facts given.
  - name: A next step
    description: It says who does what next, and by when.
  - name: Warm and direct
    description: It speaks to this customer's own problem, doesn't blame them, and apologises at most once.
  - name: No stock phrases
    check:
      kind: avoids
      terms: [any inconvenience, valued customer, don't hesitate, please be advised, as per]
  - name: Nothing left to fill in
    check: {kind: placeholders, max: 0}
