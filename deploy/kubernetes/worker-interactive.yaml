apiVersion: apps/v1
kind: Deployment
metadata:
  name: caseline-worker-interactive
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: caseline, app.kubernetes.io/component: worker-interactive }
  template:
    metadata:
      labels: { app.kubernetes.io/component: worker-interactive }
    spec:
      containers:
        - name: caseline
          args: [serve, --project=/project, --roles=worker, --pools=interactive]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: caseline-worker-interactive
spec:
  scaleTargetRef: { name: caseline-worker-interactive }
  minReplicaCount: 2
  maxReplicaCount: 8 # The number of partitions.
  triggers:
    - type: kafka
      metadata:
        bootstrapServersFromEnv: CASELINE_KAFKA_BROKERS
        consumerGroup: caseline.workers.interactive
        topic: caseline.tasks.interactive
        lagThreshold: "10"
        offsetResetPolicy: earliest
    - type: kafka
      metadata:
        bootstrapServersFromEnv: CASELINE_KAFKA_BROKERS
        consumerGroup: caseline.workers.interactive
        topic: caseline.tasks.interactive.bulk
        lagThreshold: "1000"
        offsetResetPolicy: earliest
