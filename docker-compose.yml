# Caseline by role, running examples/permit, with the servers that it needs. See docs/reference/stack.md.
#
#   export CASELINE_ADMIN_TOKEN=$(openssl rand -hex 24) POSTGRES_PASSWORD=$(openssl rand -hex 24)
#   docker compose up --build --detach --scale worker=4
#
# The servers' settings are explained in cli/stack/servers/, and a test keeps the two alike.
name: caseline

x-settings: &settings
  CASELINE_RELAY: debezium
  CASELINE_DATABASE_URL: postgres://postgres:${POSTGRES_PASSWORD:?choose one of letters and digits}@postgres:5432/postgres
  CASELINE_KAFKA_BROKERS: kafka:29092
  CASELINE_SCHEMA_REGISTRY_URL: http://registry:8080/apis/ccompat/v6
  CASELINE_CONNECT_URL: http://connect:8083

x-probe: &probe
  interval: 5s
  timeout: 10s
  retries: 5
  start_period: 2m

x-role: &role
  build: .
  init: true
  restart: unless-stopped
  # A process has 30 s to drain.
  stop_grace_period: 45s
  environment: &role-settings
    <<: *settings
    CASELINE_HOST: 0.0.0.0
    CASELINE_PORT: "8080"
  depends_on:
    setup: { condition: service_completed_successfully }
  healthcheck:
    <<: *probe
    test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    command:
      - postgres
      - --wal_level=logical
      - --max_replication_slots=40
      - --max_wal_senders=40
      - --max_connections=200
      - --random_page_cost=1.1
      - --jit=off
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD: &database-password ${POSTGRES_PASSWORD:?choose one of letters and digits}
    configs:
      - { source: registry-database, target: /docker-entrypoint-initdb.d/registry.sql }
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *probe
      # Over TCP, because the temporary server that creates the databases listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]

  kafka:
    image: apache/kafka:4.3.1
    restart: unless-stopped
    environment:
      KAFKA_LISTENERS: PLAINTEXT://:29092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:29092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_NODE_ID: "1"
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_GROUP_MIN_SESSION_TIMEOUT_MS: "1000"
      KAFKA_BROKER_SESSION_TIMEOUT_MS: "4000"
      KAFKA_BROKER_HEARTBEAT_INTERVAL_MS: "500"
    ports:
      - 127.0.0.1:9092:9092
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      <<: *probe
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/29092"]

  # Keeps its connectors and offsets in Kafka. The connector itself is installed by `setup`.
  connect:
    image: quay.io/debezium/connect:3.7.1.Final
    restart: unless-stopped
    environment:
      # The image wants these without the prefix, and overwrites them if they have it.
      BOOTSTRAP_SERVERS: kafka:29092
      GROUP_ID: connect
      CONFIG_STORAGE_TOPIC: connect-configs
      OFFSET_STORAGE_TOPIC: connect-offsets
      STATUS_STORAGE_TOPIC: connect-status
      KEY_CONVERTER: org.apache.kafka.connect.json.JsonConverter
      VALUE_CONVERTER: org.apache.kafka.connect.json.JsonConverter
      OFFSET_FLUSH_INTERVAL_MS: "1000"

      CONNECT_CONFIG_STORAGE_REPLICATION_FACTOR: "1"
      CONNECT_OFFSET_STORAGE_REPLICATION_FACTOR: "1"
      CONNECT_OFFSET_STORAGE_PARTITIONS: "1"
      CONNECT_STATUS_STORAGE_REPLICATION_FACTOR: "1"
      CONNECT_STATUS_STORAGE_PARTITIONS: "1"
      CONNECT_SESSION_TIMEOUT_MS: "6000"
      CONNECT_HEARTBEAT_INTERVAL_MS: "1000"
      CONNECT_SCHEDULED_REBALANCE_MAX_DELAY_MS: "0"
      CONNECT_REQUEST_TIMEOUT_MS: "5000"
      CONNECT_PRODUCER_REQUEST_TIMEOUT_MS: "5000"
      CONNECT_TOPIC_TRACKING_ENABLE: "false"
      CONNECT_ENABLE_METRICS_PUSH: "false"
      CONNECT_PRODUCER_ENABLE_METRICS_PUSH: "false"
    depends_on:
      kafka: { condition: service_healthy }
      postgres: { condition: service_healthy }
    healthcheck:
      <<: *probe
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8083/health"]

  registry:
    image: quay.io/apicurio/apicurio-registry-sql:2.3.1.Final
    restart: unless-stopped
    environment:
      REGISTRY_DATASOURCE_URL: jdbc:postgresql://postgres:5432/registry
      REGISTRY_DATASOURCE_USERNAME: postgres
      REGISTRY_DATASOURCE_PASSWORD: *database-password
    ports:
      - 127.0.0.1:8081:8080
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      <<: *probe
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/apis/ccompat/v6/subjects"]

  setup:
    build: .
    init: true
    command: [setup, --project, examples/permit]
    environment: *settings
    depends_on:
      postgres: { condition: service_healthy }
      kafka: { condition: service_healthy }
      connect: { condition: service_healthy }
      registry: { condition: service_healthy }

  api:
    <<: *role
    command: [serve, --project, examples/permit, --roles, api]
    environment:
      <<: *role-settings
      CASELINE_ADMIN_TOKEN: &admin-token ${CASELINE_ADMIN_TOKEN:?choose a long random token}
    ports:
      - 127.0.0.1:8080:8080

  processor:
    <<: *role
    command: [serve, --project, examples/permit, --roles, processor]
    environment:
      <<: *role-settings
      PERMIT_ARCHIVE: /home/node/archive
    volumes:
      - archive:/home/node

  worker:
    <<: *role
    command: [serve, --project, examples/permit, --roles, worker]
    environment:
      <<: *role-settings
      # The example only signs links with it, to a service that does not exist.
      CASELINE_SERVICE_PAYMENTS_TOKEN: ${CASELINE_SERVICE_PAYMENTS_TOKEN:-not-a-real-token}

  lists:
    <<: *role
    command: [serve, --project, examples/permit, --roles, lists]

  deploy:
    build: .
    init: true
    command: [deploy, examples/permit/models]
    environment:
      CASELINE_URL: http://api:8080
      CASELINE_ADMIN_TOKEN: *admin-token
    depends_on:
      api: { condition: service_healthy }

configs:
  registry-database:
    content: create database registry;

volumes:
  postgres:
  kafka:
  archive:
