# A server with Prometheus and Grafana, for one machine. Every port is published on loopback only.
name: isoclass
services:
  isoclass:
    build: ../..
    command: [--insecure]
    ports: ["127.0.0.1:50051:50051"]
    mem_limit: 4g
    read_only: true
    cap_drop: [ALL]
    stop_grace_period: 30s
  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../helm/isoclass/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/isoclass.json
    volumes:
      - ./grafana-source.yaml:/etc/grafana/provisioning/datasources/prometheus.yaml:ro
      - ../dashboard.json:/etc/grafana/isoclass.json:ro
