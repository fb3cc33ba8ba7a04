# SPDX-License-Identifier: GPL-2.0
groups:
  - name: fncost
    rules:
      # The daemon has already waited for the departure to last.
      - alert: FncostKernelRegression
        expr: fncost_regression == 1
        labels:
          severity: warning
        annotations:
          summary: The kernel of {{ $labels.instance }} takes longer for the same calls.
          causes: >-
            {{ range printf "sort_desc(fncost_cause_ratio{instance=%q})" $labels.instance | query
            }}{{ .Labels.function }} +{{ .Value | humanizePercentage }} {{ end }}

      - alert: FncostModelTooPoor
        expr: fncost_model_too_poor == 1
        labels:
          severity: info
        annotations:
          summary: >-
            The model of {{ $labels.instance }} is too poor to test by, so no regression would be
            reported. The daemon's log gives the threshold that it can support.

      - alert: FncostUnfamiliarLoad
        expr: >-
          sum without (outcome) (rate(fncost_windows_total{outcome="unfamiliar"}[1h]))
          > 4 * sum without (outcome) (rate(fncost_windows_total{outcome="tested"}[1h]))
        for: 1h
        labels:
          severity: info
        annotations:
          summary: >-
            Most windows of {{ $labels.instance }} cannot be tested. If its load or its kernel
            has changed for good, send the daemon SIGUSR1 to learn a new baseline.

      - alert: FncostStalled
        expr: time() - fncost_last_window_timestamp_seconds > 900
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The daemon on {{ $labels.instance }} takes no windows; see its log.

      - alert: FncostFailing
        expr: increase(fncost_failures_total[15m]) > 0
        labels:
          severity: warning
        annotations:
          summary: A {{ $labels.operation }} failed on {{ $labels.instance }}; see the daemon's log.

      - alert: FncostDown
        expr: up{job="fncost"} == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The daemon on {{ $labels.instance }} does not answer.
