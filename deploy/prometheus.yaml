global:
  scrape_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: ensue
    authorization: {credentials_file: /run/secrets/token}
    dns_sd_configs:
      - {names: [feeds, preprocess, infer], type: A, port: 8080}
