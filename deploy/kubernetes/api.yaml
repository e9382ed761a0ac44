apiVersion: apps/v1
kind: Deployment
metadata:
  name: caseline-api
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: caseline, app.kubernetes.io/component: api }
  template:
    metadata:
      labels: { app.kubernetes.io/component: api }
    spec:
      containers:
        - name: caseline
          args: [serve, --project=/project, --roles=api]
          lifecycle:
            # Requests still arrive until every node has heard that this pod is going.
            preStop:
              sleep: { seconds: 5 }
---
apiVersion: v1
kind: Service
metadata:
  name: caseline
spec:
  selector: { app.kubernetes.io/name: caseline, app.kubernetes.io/component: api }
  ports:
    - { name: http, port: 80, targetPort: http }
