name: Job advert
description: An advert from which the right people can tell that the job is for them.
criteria:
  - name: Length
    must: true
    check: {kind: words, max: 450}
  - name: The work itself
    weight: 2
    description: It describes what the person will do in an ordinary week, before it describes the employer.
  - name: Pay, place and hours
    must: true
    description: It gives the pay or its range, where the work is done and the hours, or marks the gap with a placeholder.
  - name: Only real requirements
    weight: 2
    description: It lists six requirements at most, each needed for the work, apart from what is merely welcome.
  - name: Open to everyone
    must: true
    description: Nothing in it asks for or implies an age, a gender, an origin or a family situation.
  - name: No clichés
    check: {kind: avoids, terms: [rockstar, rock star, ninja, guru, fast-paced, self-starter, work hard play hard]}
  - name: How to apply
    description: It ends with what to send, where and by when.
