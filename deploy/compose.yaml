# A trial on one machine: docker compose --file deploy/compose.yaml up --build
# It has no TLS, no keys and a known password, so every port is published on loopback alone.
name: arbiter
services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: arbiter
      POSTGRES_PASSWORD: arbiter
    healthcheck:
      # Over TCP, since the image first runs a server on the socket alone, and then restarts it.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=arbiter]
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql/data

  arbiter:
    image: arbiter:1.1.0
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [serve, --insecure]
    environment:
      ARBITER_DATABASE_URL: postgresql://arbiter:arbiter@postgres/arbiter
    depends_on:
      postgres: {condition: service_healthy}
    read_only: true
    stop_grace_period: 30s
    ports:
      - 127.0.0.1:50051:50051
      - 127.0.0.1:8080:8080

  prometheus:
    image: prom/prometheus:v2.53.3
    command: [--config.file=/etc/arbiter/prometheus.yaml, --storage.tsdb.path=/prometheus]
    volumes:
      - ./prometheus:/etc/arbiter:ro
      - prometheus:/prometheus
    ports:
      - 127.0.0.1:9090:9090

  grafana:
    image: grafana/grafana:11.4.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/arbiter/dashboard.json
    volumes:
      - ./grafana/datasources.yaml:/etc/grafana/provisioning/datasources/arbiter.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/arbiter.yaml:ro
      - ./grafana/dashboard.json:/etc/arbiter/dashboard.json:ro
    ports:
      - 127.0.0.1:3000:3000

volumes:
  postgres:
  prometheus:
