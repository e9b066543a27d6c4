stages:
  - {name: footer, from: documents, to: bodies, options: {at: All rights reserved}}
  - {name: preprocess, from: bodies, to: annotations}
  - {name: abstract, from: annotations, to: events}
  - {name: mine, from: events, to: pairs}
  - {name: thread, from: events, to: threads}
  - {name: infer, from: threads, to: predictions}
