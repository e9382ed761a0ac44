# A running task is no lag, so a group that just keeps up looks idle. It shrinks slowly, and grows again if lag returns.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: each
spec:
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown:
          stabilizationWindowSeconds: 600
          policies: [{ type: Pods, value: 1, periodSeconds: 120 }]
