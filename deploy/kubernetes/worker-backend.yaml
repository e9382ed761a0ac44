apiVersion: apps/v1
kind: Deployment
metadata:
  name: caseline-worker-backend
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: caseline, app.kubernetes.io/component: worker-backend }
  template:
    metadata:
      labels: { app.kubernetes.io/component: worker-backend }
    spec:
      containers:
        - name: caseline
          args: [serve, --project=/project, --roles=worker, --pools=backend]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: caseline-worker-backend
spec:
  scaleTargetRef: { name: caseline-worker-backend }
  minReplicaCount: 2
  maxReplicaCount: 8 # The number of partitions.
  triggers:
    - type: kafka
      metadata:
        bootstrapServersFromEnv: CASELINE_KAFKA_BROKERS
        consumerGroup: caseline.workers.backend
        topic: caseline.tasks.backend
        lagThreshold: "100"
        offsetResetPolicy: earliest
    - type: kafka
      metadata:
        bootstrapServersFromEnv: CASELINE_KAFKA_BROKERS
        consumerGroup: caseline.workers.backend
        topic: caseline.tasks.backend.bulk
        lagThreshold: "1000"
        offsetResetPolicy: earliest
