apiVersion: apps/v1
kind: Deployment
metadata:
  name: caseline-processor
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: caseline, app.kubernetes.io/component: processor }
  template:
    metadata:
      labels: { app.kubernetes.io/component: processor }
    spec:
      containers:
        - name: caseline
          args: [serve, --project=/project, --roles=processor]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: caseline-processor
spec:
  scaleTargetRef: { name: caseline-processor }
  minReplicaCount: 2
  maxReplicaCount: 8 # The number of partitions.
  triggers:
    - type: kafka
      metadata:
        bootstrapServersFromEnv: CASELINE_KAFKA_BROKERS
        consumerGroup: caseline.processor
        topic: caseline.commands
        lagThreshold: "1000"
        offsetResetPolicy: earliest
    - type: kafka
      metadata:
        bootstrapServersFromEnv: CASELINE_KAFKA_BROKERS
        consumerGroup: caseline.processor
        topic: caseline.commands.bulk
        lagThreshold: "10000"
        offsetResetPolicy: earliest
