apiVersion: apps/v1
kind: Deployment
metadata:
  name: caseline-lists
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: caseline, app.kubernetes.io/component: lists }
  template:
    metadata:
      labels: { app.kubernetes.io/component: lists }
    spec:
      containers:
        - name: caseline
          args: [serve, --project=/project, --roles=lists]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: caseline-lists
spec:
  scaleTargetRef: { name: caseline-lists }
  minReplicaCount: 2
  maxReplicaCount: 8 # The number of partitions.
  triggers:
    - type: kafka
      metadata:
        bootstrapServersFromEnv: CASELINE_KAFKA_BROKERS
        consumerGroup: caseline.lists
        topic: caseline.case-events
        lagThreshold: "2000"
        offsetResetPolicy: earliest
