# Every process reports the lag of every stage, so the rules take the largest.
groups:
  - name: ensue
    rules:
      - alert: EnsueDown
        expr: up{job="ensue"} == 0 or absent(up{job="ensue"})
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "ensue {{ $labels.instance }} does not answer."}
      - alert: EnsueLogDown
        expr: ensue_log_up == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} cannot reach its log. Check the brokers, or the disk."}
      - alert: EnsueBehind
        expr: max by (stage) (ensue_lag_seconds{stage!~".*[.]backfill"}) > 300
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "News waits over five minutes for {{ $labels.stage }}. Run ensue lag, and add workers."}
      - alert: EnsueStalled
        expr: |
          max by (stage) (ensue_lag_seconds{stage!~".*[.]backfill"}) > 120
          unless sum by (stage) (rate(ensue_records_total[2m])) > 0
          unless max by (stage) (ensue_lag_held) == 1
        for: 3m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.stage }} has work and finishes none. Check that it is running."}
      - alert: EnsueRecordsLost
        expr: max(max_over_time(ensue_lost_messages[1h])) > 0 or sum(increase(ensue_lost_records_total[1h])) > 0
        labels: {severity: critical}
        annotations: {summary: "Records left a topic unread. Check the brokers' retention, and send them again."}
      - alert: EnsueDeadLetters
        expr: sum by (stage) (increase(ensue_dead_letters_total[15m])) > 0
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.stage }} has failed on some records. Run ensue dlq list."}
      - alert: EnsueModelNotLoaded
        expr: increase(ensue_errors_total{kind="model"}[5m]) > 0
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} cannot load the promoted model. Read its log, or run ensue models rollback."}
      - alert: EnsueTrainingFailed
        expr: increase(ensue_trainings_total{result="failed"}[1h]) > 0
        labels: {severity: warning}
        annotations: {summary: "Retraining has failed on {{ $labels.instance }}. The model in use goes on serving."}
      - alert: EnsueFeedsFailing
        expr: sum(ensue_feeds{state="failing"}) / sum(ensue_feeds{state!="not followed"}) > 0.2
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Over a fifth of the feeds fail. Run ensue feeds."}
