# New processes do not start until this has run, and the old ones serve meanwhile.
apiVersion: batch/v1
kind: Job
metadata:
  name: caseline-setup
spec:
  # A Job cannot be changed. Once it is gone, the next apply makes it anew.
  ttlSecondsAfterFinished: 60
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: caseline
          image: caseline-project
          args: [setup, --project=/project]
          envFrom:
            - configMapRef: { name: caseline }
            - secretRef: { name: caseline }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
