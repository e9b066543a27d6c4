rule_files: [alerts.yaml]
tests:
  - name: a stage that stops alerts, and a stopped replay, a busy stage or a held stage does not
    interval: 1m
    input_series:
      - {series: 'ensue_lag_seconds{stage="infer",partition="0"}', values: 0+60x10}
      - {series: 'ensue_lag_seconds{stage="infer.backfill",partition="0"}', values: 0+60x10}
      - {series: 'ensue_lag_seconds{stage="mine",partition="0"}', values: 0+60x10}
      - {series: 'ensue_records_total{stage="mine"}', values: 0+50x10}
      - {series: 'ensue_lag_seconds{stage="thread",partition="0"}', values: 0+60x10}
      - {series: 'ensue_lag_held{stage="thread"}', values: 1+0x10}
    alert_rule_test:
      - eval_time: 8m
        alertname: EnsueStalled
        exp_alerts:
          - exp_labels: {stage: infer, severity: critical}
            exp_annotations: {summary: infer has work and finishes none. Check that it is running.}
  - name: a loss alerts even after the stage has moved past it
    interval: 1m
    input_series:
      - {series: 'ensue_lost_messages{stage="mine"}', values: 0 40 0+0x8}
      - {series: 'ensue_lost_messages{stage="infer"}', values: 0+0x10}
    alert_rule_test:
      - eval_time: 8m
        alertname: EnsueRecordsLost
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Records left a topic unread. Check the brokers' retention, and send them again.
