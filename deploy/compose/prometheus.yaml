global:
  scrape_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: isoclass
    static_configs:
      - targets: ["isoclass:9464"]
