stages:
  - {name: preprocess, from: documents, to: annotations}
  - {name: abstract, from: annotations, to: events}
  - {name: mine, from: events, to: pairs}
  - {name: thread, from: events, to: threads}
  - {name: infer, from: threads, to: predictions}
  - {name: quiet, from: threads, to: quiet-stories, options: {after: "${QUIET_AFTER:24h}"}}
