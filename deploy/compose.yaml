# UNTESTED: this file has not been run. It has one broker, so it is for a trial.
#   ENSUE_TOKEN=some-secret FEED=https://news.example/rss docker compose -f deploy/compose.yaml up
x-ensue: &ensue
  build: {context: .., dockerfile: deploy/Dockerfile}
  environment:
    ENSUE_BROKERS: kafka:9092
    ENSUE_TOKEN: ${ENSUE_TOKEN:?set it to a secret}
  depends_on: [kafka]
  # ensue exits if no broker answers at its start.
  restart: unless-stopped
  stop_grace_period: 40s

services:
  kafka:
    image: apache/kafka:4.1.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: [kafka:/var/lib/kafka/data]

  feeds:
    <<: *ensue
    command: [run, --follow, --log-format=json, --listen=0.0.0.0:8080, --stage=source, "${FEED:?set it to the address of a feed}"]
    volumes: [feeds:/data]

  preprocess:
    <<: *ensue
    command: [run, --follow, --log-format=json, --listen=0.0.0.0:8080, --stage=preprocess]
    deploy: {replicas: 2}

  infer:
    <<: *ensue
    command: [run, --follow, --log-format=json, --listen=0.0.0.0:8080, "--stage=abstract,mine,thread,infer,forecast"]
    ports: ["127.0.0.1:8080:8080"]
    volumes: [infer:/data]

  prometheus:
    image: prom/prometheus
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./alerts.yaml:/etc/prometheus/alerts.yaml:ro
    secrets: [token]
    ports: ["127.0.0.1:9090:9090"]

secrets:
  token: {environment: ENSUE_TOKEN}

volumes: {kafka: {}, feeds: {}, infer: {}}
