# docs/reference/monitoring.md says what to do about each. Several processes report the same figure, hence the max.
groups:
  - name: caseline
    rules:
      - alert: CaselineSilent
        expr: absent(caseline_ready)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "No process with the role api or processor is being scraped."

      - alert: CaselineCannotRunCases
        expr: max by (namespace) (caseline_ready) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "No case can run in {{ $labels.namespace }}."

      - alert: CaselineServerDown
        expr: min by (namespace, server) (caseline_server_up) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'A process of {{ $labels.namespace }} cannot reach its server "{{ $labels.server }}".'

      # The alerts on those figures are silent meanwhile.
      - alert: CaselineFiguresMissing
        expr: max by (namespace, code) (caseline_finding{code=~"CHECK_FAILED|TOPIC_FORBIDDEN|LISTS_NOT_SET_UP"})
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "A part of {{ $labels.namespace }} cannot be looked at: {{ $labels.code }}."

      - alert: CaselineNeedsRecovery
        expr: max by (namespace, code) (caseline_finding{code=~".+_LOST|DATABASE_RESTORED"})
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.namespace }} must be repaired: {{ $labels.code }}."

      - alert: CaselineRelayBehind
        expr: max by (namespace) (caseline_relay_delay_seconds) > 90
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The relay of {{ $labels.namespace }} is over 90 seconds behind."

      - alert: CaselineSlotRetainsWal
        expr: max by (namespace) (caseline_slot_retained_bytes) > 2^30
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The slot of {{ $labels.namespace }} holds over 1 GiB of PostgreSQL's log."

      - alert: CaselineGroupHasNoMember
        expr: |-
          max by (namespace, group) (caseline_consumer_lag_records) > 0
          and max by (namespace, group) (caseline_consumer_members) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "Records wait for {{ $labels.group }}, which has no member."

      - alert: CaselineLagHigh
        expr: max by (namespace, group) (caseline_consumer_lag_records{lane="normal"}) >= 10000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.group }} is 10,000 records or more behind."

      - alert: CaselineCommandsSlow
        expr: |-
          histogram_quantile(0.99, sum by (namespace, le) (
            rate(caseline_commit_to_consume_seconds_bucket{group=~".+[.]processor", lane="normal"}[5m]))) > 5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Commands in {{ $labels.namespace }} take over 5 seconds to reach a processor."

      - alert: CaselineTimersOverdue
        expr: max by (namespace) (caseline_timer_delay_seconds) > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Timers in {{ $labels.namespace }} are over a minute late."

      - alert: CaselineStartFailing
        expr: max by (namespace) (caseline_finding{code="START_FAILING"})
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A timer start event in {{ $labels.namespace }} cannot start its case."

      - alert: CaselineIncidents
        expr: max by (namespace) (caseline_incidents_open) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Cases in {{ $labels.namespace }} have stopped at incidents."

      - alert: CaselineDeadLetters
        expr: max by (namespace) (caseline_dead_letters_open) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Records in {{ $labels.namespace }} have been set aside."

      - alert: CaselineTasksUnserved
        expr: max by (namespace) (caseline_tasks_unserved) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Tasks in {{ $labels.namespace }} have no handler."

      - alert: CaselineLockHeldLong
        expr: max by (namespace, holder) (caseline_lock_age_seconds{holder=~"person|handler"}) > 3600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A {{ $labels.holder }} has held a case of {{ $labels.namespace }} for over an hour."

      - alert: CaselineHandlerFailing
        expr: |-
          sum by (namespace, task_type) (rate(caseline_handler_duration_seconds_count{outcome="failed"}[5m]))
          / sum by (namespace, task_type) (rate(caseline_handler_duration_seconds_count[5m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'Over a quarter of the calls of "{{ $labels.task_type }}" fail in {{ $labels.namespace }}.'

      - alert: CaselineApiFailing
        expr: |-
          sum by (namespace) (rate(caseline_http_requests_total{status="5xx"}[5m]))
          / sum by (namespace) (rate(caseline_http_requests_total[5m])) > 0.05
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "Over 5% of the requests to {{ $labels.namespace }} fail."

      - alert: CaselinePruningHeld
        expr: max by (namespace) (caseline_pruning_delay_seconds) > 6 * 3600
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "The outbox of {{ $labels.namespace }} has not been pruned for over 6 hours."
