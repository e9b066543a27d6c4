# The default pipeline. Print it with "ensue lint --default", change what you
# need, and name your file with --config. What your file leaves out stays as it
# is here. ${NAME:default} is an environment variable.
version: 1

# The embedded log and the knowledge base live here.
data: ${ENSUE_DATA:.ensue}

# Where the models run: cpu, cuda, or auto, which takes a GPU if one works.
device: ${ENSUE_DEVICE:auto}

# Files of your own rules, or sets that "ensue kb sets" lists.
rules: []

# A file of your own kinds, actors and places.
glossary: ${ENSUE_GLOSSARY:}

kafka:
  # With no brokers, the topics are in the embedded log.
  brokers: ${ENSUE_BROKERS:}
  prefix: ${ENSUE_PREFIX:ensue.}
  partitions: 6
  replication: ${ENSUE_REPLICATION:0}
  tls: ${ENSUE_TLS:false}
  ca: ${ENSUE_TLS_CA:}
  cert: ${ENSUE_TLS_CERT:}
  key: ${ENSUE_TLS_KEY:}
  # The password is read only from ENSUE_SASL_PASSWORD.
  sasl: ${ENSUE_SASL:}
  user: ${ENSUE_SASL_USER:}

# What can be made again, such as annotations, is dropped after 30 days.
retention: 720h

# Documents, events, threads, predictions, forecasts and dead letters are kept
# for ever, unless this is a time such as 90d. Pairs and models never expire, and
# neither does a record that a stage or a sink has yet to read.
keep: 0

source:
  # Files, folders and feeds for "ensue run" to read if it is given none.
  inputs: []
  poll: 5m
  timeout: 30s
  # Fetch the whole article behind each item of a feed.
  articles: false
  host_delay: 1s

# A run writes its input to the topic "documents", prints what reaches
# "predictions", and keeps the knowledge base up with "pairs". A record that a
# stage cannot process goes to "dead-letters".
stages:
  - name: preprocess
    from: documents
    to: annotations

  - name: abstract
    from: annotations
    to: events

  - name: mine
    from: events
    to: pairs

  - name: thread
    from: events
    to: threads

  - name: infer
    from: threads
    to: predictions
    # options: {top: 5}

  - name: forecast
    from: threads
    to: forecasts
    # options: {horizon: 14d}

# Predictions can also go to files and webhooks:
#
#   sinks:
#     - name: strikes
#       webhook: https://alerts.example/ensue
#       when: {predicate: strike, list: next, probability: 0.02}
sinks: []

# Set every or documents to have a run retrain the model of events and the rate model.
train:
  every: 0
  documents: 0
  most: 20000
  hold_out: 0.1
