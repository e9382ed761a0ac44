# For the Prometheus Operator. Apply it on its own, where that is installed.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: caseline
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: caseline }
  podMetricsEndpoints:
    - port: http
      # Keeps Caseline's label "namespace", which Kubernetes' own would replace.
      honorLabels: true
      authorization:
        credentials: { name: caseline, key: CASELINE_METRICS_TOKEN }
