groups:
  - name: isoclass
    rules:
      - alert: IsoclassDown
        expr: absent(isoclass_threads)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No isoclass server answers.
      - alert: IsoclassFailing
        expr: sum(increase(isoclass_calls_total{code=~"INTERNAL|UNKNOWN|DATA_LOSS"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Calls fail through no fault of the caller. The log has their request ids.
      - alert: IsoclassOverloaded
        expr: |
          sum(rate(isoclass_refusals_total{reason="BUSY"}[5m]))
            / sum(rate(isoclass_calls_total[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over a tenth of calls are told to retry. Add replicas or memory.
      - alert: IsoclassTablesTooLarge
        expr: sum(increase(isoclass_refusals_total{reason="TOO_LARGE"}[1h])) > 3
        labels: {severity: info}
        annotations:
          summary: Jobs that can never fit keep coming. Only a larger memory limit helps them.
      - alert: IsoclassNearMemoryLimit
        expr: process_resident_memory_bytes / isoclass_memory_limit_bytes > 0.95
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} holds more memory than its budget should allow."
