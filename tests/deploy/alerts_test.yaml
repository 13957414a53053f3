rule_files: [../../deploy/helm/isoclass/files/alerts.yaml]
tests:
  # A quarter of an hour of health, and then of every trouble but an outage, which comes last.
  - interval: 1m
    input_series:
      - {series: isoclass_threads, values: 2x30}
      - {series: 'isoclass_calls_total{code="OK"}', values: 0+10x30}
      - {series: 'isoclass_calls_total{code="INTERNAL"}', values: 0x15 1+1x14}
      - {series: 'isoclass_refusals_total{reason="BUSY"}', values: 0x15 9+9x14}
      - {series: 'isoclass_refusals_total{reason="TOO_LARGE"}', values: 0x15 1+1x14}
      - {series: process_resident_memory_bytes, values: 50x15 99x14}
      - {series: isoclass_memory_limit_bytes, values: 100x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 15m, exp_samples: []}
      - expr: count(ALERTS{alertstate="firing", alertname!="IsoclassDown"})
        eval_time: 30m
        exp_samples: [{labels: "{}", value: 4}]
      - expr: count(ALERTS{alertstate="firing", alertname="IsoclassDown"})
        eval_time: 45m
        exp_samples: [{labels: "{}", value: 1}]
