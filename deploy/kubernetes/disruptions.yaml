# A drained node takes one process at a time, so each role keeps another.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: caseline
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: caseline }
