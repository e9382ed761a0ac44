# For "promtool test rules". Each alert has series on which it fires, and some that come near and on which it must not.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - series: caseline_ready{namespace="a"}
        values: 1 stale
    alert_rule_test:
      - alertname: CaselineSilent
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: "No process with the role api or processor is being scraped."
  - interval: 1m
    input_series:
      - series: caseline_ready{namespace="a"}
        values: 0x20
    alert_rule_test:
      - { alertname: CaselineSilent, eval_time: 2m }
      - { alertname: CaselineSilent, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_ready{namespace="a"}
        values: 0x20
    alert_rule_test:
      - alertname: CaselineCannotRunCases
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, severity: critical }
            exp_annotations:
              summary: "No case can run in a."
  - interval: 1m
    input_series:
      - series: caseline_ready{namespace="a", instance="1"}
        values: 0x20
      - series: caseline_ready{namespace="a", instance="2"}
        values: 1x20
    alert_rule_test:
      - { alertname: CaselineCannotRunCases, eval_time: 2m }
      - { alertname: CaselineCannotRunCases, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_server_up{namespace="a", server="kafka", instance="1"}
        values: 0x20
      - series: caseline_server_up{namespace="a", server="kafka", instance="2"}
        values: 1x20
    alert_rule_test:
      - alertname: CaselineServerDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, server: kafka, severity: warning }
            exp_annotations:
              summary: 'A process of a cannot reach its server "kafka".'
  - interval: 1m
    input_series:
      - series: caseline_server_up{namespace="a", server="kafka"}
        values: 1 0 0 1x17
    alert_rule_test:
      - { alertname: CaselineServerDown, eval_time: 2m }
      - { alertname: CaselineServerDown, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_finding{namespace="a", code="CHECK_FAILED"}
        values: 1x20
    alert_rule_test:
      - alertname: CaselineFiguresMissing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, code: CHECK_FAILED, severity: warning }
            exp_annotations:
              summary: "A part of a cannot be looked at: CHECK_FAILED."
  - interval: 1m
    input_series:
      - series: caseline_finding{namespace="a", code="CHECK_FAILED"}
        values: 1x3 stale
    alert_rule_test:
      - { alertname: CaselineFiguresMissing, eval_time: 3m }
      - { alertname: CaselineFiguresMissing, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_finding{namespace="a", code="SLOT_LOST"}
        values: 1x20
    alert_rule_test:
      - alertname: CaselineNeedsRecovery
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, code: SLOT_LOST, severity: critical }
            exp_annotations:
              summary: "a must be repaired: SLOT_LOST."
  - interval: 1m
    input_series:
      - series: caseline_finding{namespace="a", code="PAUSED"}
        values: 1x20
    alert_rule_test:
      - { alertname: CaselineNeedsRecovery, eval_time: 2m }
      - { alertname: CaselineNeedsRecovery, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_relay_delay_seconds{namespace="a"}
        values: 0+60x20
    alert_rule_test:
      - alertname: CaselineRelayBehind
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, severity: warning }
            exp_annotations:
              summary: "The relay of a is over 90 seconds behind."
  - interval: 1m
    input_series:
      - series: caseline_relay_delay_seconds{namespace="a"}
        values: 62x20
    alert_rule_test:
      - { alertname: CaselineRelayBehind, eval_time: 2m }
      - { alertname: CaselineRelayBehind, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_slot_retained_bytes{namespace="a"}
        values: 2000000000x20
    alert_rule_test:
      - alertname: CaselineSlotRetainsWal
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, severity: warning }
            exp_annotations:
              summary: "The slot of a holds over 1 GiB of PostgreSQL's log."
  - interval: 1m
    input_series:
      - series: caseline_slot_retained_bytes{namespace="a"}
        values: 1000000000x20
    alert_rule_test:
      - { alertname: CaselineSlotRetainsWal, eval_time: 2m }
      - { alertname: CaselineSlotRetainsWal, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_consumer_lag_records{namespace="a", group="a.lists", lane="normal"}
        values: 3x20
      - series: caseline_consumer_members{namespace="a", group="a.lists"}
        values: 0x20
    alert_rule_test:
      - alertname: CaselineGroupHasNoMember
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, group: a.lists, severity: critical }
            exp_annotations:
              summary: "Records wait for a.lists, which has no member."
  - interval: 1m
    input_series:
      - series: caseline_consumer_lag_records{namespace="a", group="a.lists", lane="normal"}
        values: 3x20
      - series: caseline_consumer_members{namespace="a", group="a.lists"}
        values: 1x20
      - series: caseline_consumer_lag_records{namespace="a", group="a.audit", lane="normal"}
        values: 0x20
      - series: caseline_consumer_members{namespace="a", group="a.audit"}
        values: 0x20
    alert_rule_test:
      - { alertname: CaselineGroupHasNoMember, eval_time: 2m }
      - { alertname: CaselineGroupHasNoMember, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_consumer_lag_records{namespace="a", group="a.lists", lane="normal"}
        values: 10000x20
    alert_rule_test:
      - alertname: CaselineLagHigh
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, group: a.lists, severity: warning }
            exp_annotations:
              summary: "a.lists is 10,000 records or more behind."
  - interval: 1m
    input_series:
      - series: caseline_consumer_lag_records{namespace="a", group="a.lists", lane="bulk"}
        values: 900000x20
    alert_rule_test:
      - { alertname: CaselineLagHigh, eval_time: 2m }
      - { alertname: CaselineLagHigh, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_commit_to_consume_seconds_bucket{namespace="a", group="a.processor", lane="normal", le="5"}
        values: 0+90x20
      - series: caseline_commit_to_consume_seconds_bucket{namespace="a", group="a.processor", lane="normal", le="10"}
        values: 0+100x20
      - series: caseline_commit_to_consume_seconds_bucket{namespace="a", group="a.processor", lane="normal", le="+Inf"}
        values: 0+100x20
    alert_rule_test:
      - alertname: CaselineCommandsSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, severity: warning }
            exp_annotations:
              summary: "Commands in a take over 5 seconds to reach a processor."
  - interval: 1m
    input_series:
      - series: caseline_commit_to_consume_seconds_bucket{namespace="a", group="a.processor", lane="normal", le="5"}
        values: 0+999x20
      - series: caseline_commit_to_consume_seconds_bucket{namespace="a", group="a.processor", lane="normal", le="10"}
        values: 0+1000x20
      - series: caseline_commit_to_consume_seconds_bucket{namespace="a", group="a.processor", lane="normal", le="+Inf"}
        values: 0+1000x20
    alert_rule_test:
      - { alertname: CaselineCommandsSlow, eval_time: 2m }
      - { alertname: CaselineCommandsSlow, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_timer_delay_seconds{namespace="a"}
        values: 0+60x20
    alert_rule_test:
      - alertname: CaselineTimersOverdue
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, severity: warning }
            exp_annotations:
              summary: "Timers in a are over a minute late."
  - interval: 1m
    input_series:
      - series: caseline_timer_delay_seconds{namespace="a"}
        values: 0 300 200 0x17
    alert_rule_test:
      - { alertname: CaselineTimersOverdue, eval_time: 2m }
      - { alertname: CaselineTimersOverdue, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_finding{namespace="a", code="START_FAILING"}
        values: 1x20
    alert_rule_test:
      - alertname: CaselineStartFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, severity: warning }
            exp_annotations:
              summary: "A timer start event in a cannot start its case."
  - interval: 1m
    input_series:
      - series: caseline_finding{namespace="a", code="PAUSED"}
        values: 1x20
    alert_rule_test:
      - { alertname: CaselineStartFailing, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_incidents_open{namespace="a"}
        values: 1x20
    alert_rule_test:
      - alertname: CaselineIncidents
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, severity: warning }
            exp_annotations:
              summary: "Cases in a have stopped at incidents."
  - interval: 1m
    input_series:
      - series: caseline_incidents_open{namespace="a"}
        values: 1x5 0x14
    alert_rule_test:
      - { alertname: CaselineIncidents, eval_time: 2m }
      - { alertname: CaselineIncidents, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_dead_letters_open{namespace="a"}
        values: 1x20
    alert_rule_test:
      - alertname: CaselineDeadLetters
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, severity: warning }
            exp_annotations:
              summary: "Records in a have been set aside."
  - interval: 1m
    input_series:
      - series: caseline_dead_letters_open{namespace="a"}
        values: 0x20
    alert_rule_test:
      - { alertname: CaselineDeadLetters, eval_time: 2m }
      - { alertname: CaselineDeadLetters, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_tasks_unserved{namespace="a"}
        values: 1x20
    alert_rule_test:
      - alertname: CaselineTasksUnserved
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, severity: warning }
            exp_annotations:
              summary: "Tasks in a have no handler."
  - interval: 1m
    input_series:
      - series: caseline_tasks_unserved{namespace="a"}
        values: 1x5 0x14
    alert_rule_test:
      - { alertname: CaselineTasksUnserved, eval_time: 2m }
      - { alertname: CaselineTasksUnserved, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_lock_age_seconds{namespace="a", holder="person"}
        values: 3600+60x20
    alert_rule_test:
      - alertname: CaselineLockHeldLong
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, holder: person, severity: warning }
            exp_annotations:
              summary: "A person has held a case of a for over an hour."
  - interval: 1m
    input_series:
      - series: caseline_lock_age_seconds{namespace="a", holder="reply"}
        values: 3600+60x20
    alert_rule_test:
      - { alertname: CaselineLockHeldLong, eval_time: 2m }
      - { alertname: CaselineLockHeldLong, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_handler_duration_seconds_count{namespace="a", task_type="pay", outcome="failed"}
        values: 0+30x20
      - series: caseline_handler_duration_seconds_count{namespace="a", task_type="pay", outcome="completed"}
        values: 0+70x20
    alert_rule_test:
      - alertname: CaselineHandlerFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, task_type: pay, severity: warning }
            exp_annotations:
              summary: 'Over a quarter of the calls of "pay" fail in a.'
  - interval: 1m
    input_series:
      - series: caseline_handler_duration_seconds_count{namespace="a", task_type="pay", outcome="failed"}
        values: 0+20x20
      - series: caseline_handler_duration_seconds_count{namespace="a", task_type="pay", outcome="completed"}
        values: 0+80x20
    alert_rule_test:
      - { alertname: CaselineHandlerFailing, eval_time: 2m }
      - { alertname: CaselineHandlerFailing, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_http_requests_total{namespace="a", status="5xx"}
        values: 0+10x20
      - series: caseline_http_requests_total{namespace="a", status="2xx"}
        values: 0+90x20
    alert_rule_test:
      - alertname: CaselineApiFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, severity: critical }
            exp_annotations:
              summary: "Over 5% of the requests to a fail."
  - interval: 1m
    input_series:
      - series: caseline_http_requests_total{namespace="a", status="5xx"}
        values: 0+1x20
      - series: caseline_http_requests_total{namespace="a", status="4xx"}
        values: 0+99x20
    alert_rule_test:
      - { alertname: CaselineApiFailing, eval_time: 2m }
      - { alertname: CaselineApiFailing, eval_time: 20m }

  - interval: 1m
    input_series:
      - series: caseline_pruning_delay_seconds{namespace="a"}
        values: 21600+60x20
    alert_rule_test:
      - alertname: CaselinePruningHeld
        eval_time: 20m
        exp_alerts:
          - exp_labels: { namespace: a, severity: warning }
            exp_annotations:
              summary: "The outbox of a has not been pruned for over 6 hours."
  - interval: 1m
    input_series:
      - series: caseline_pruning_delay_seconds{namespace="a"}
        values: 30x20
    alert_rule_test:
      - { alertname: CaselinePruningHeld, eval_time: 2m }
      - { alertname: CaselinePruningHeld, eval_time: 20m }
