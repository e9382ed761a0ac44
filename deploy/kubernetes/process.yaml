# What every role's Deployment has.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: each
spec:
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      labels: { app.kubernetes.io/name: caseline }
    spec:
      # Longer than CASELINE_WORKER_DRAIN_MS, so that a worker hands back what it cannot finish.
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      # Kubernetes would add CASELINE_PORT=tcp://…, and more, for a Service named caseline.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: caseline }
          matchLabelKeys: [app.kubernetes.io/component]
      containers:
        - name: caseline
          image: caseline-project
          envFrom:
            - configMapRef: { name: caseline }
            - secretRef: { name: caseline }
          ports:
            - { name: http, containerPort: 8080 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          # Not the whole pipeline's readiness: while the relay is down, the API still accepts work.
          readinessProbe:
            httpGet: { path: "/readyz?scope=process", port: http }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: { cpu: 500m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
