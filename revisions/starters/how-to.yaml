name: How-to
description: Instructions that a newcomer follows while doing the thing.
criteria:
  - name: Steps in a list
    must: true
    check: {kind: bullets, min: 2}
  - name: Goal and needs first
    description: Before the first step, it says what the reader will have at the end and what they need to begin.
  - name: One action a step
    weight: 2
    description: Each step opens with a verb, asks for one thing, and comes in the order of doing.
  - name: Warnings come first
    must: true
    description: Anything that can't be undone is pointed out before the step that does it. If there is nothing, it passes.
  - name: How to tell that it worked
    description: It says what the reader should see at the end, and what to try if they don't.
  - name: Never calls it easy
    check: {kind: avoids, terms: [simply, obviously, easily, of course]}
