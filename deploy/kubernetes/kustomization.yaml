# Caseline's own processes. PostgreSQL, Kafka, Connect and the registry are yours. See docs/platform-teams.md.
#
# KEDA asks for one process for each lagThreshold records of lag. To adapt it:
# - A pool's threshold is the number of tasks that one process finishes in the time that a task may wait.
# - maxReplicaCount is the number of partitions. Raise the two together.
# - Keep at least one process of each kind: timers, ended leases and tasks that were set aside are no lag.
# - The triggers name their groups and topics. Change them with CASELINE_NAMESPACE, and add some for each tenant.
# - For another pool, copy a worker's file. Outbound bindings need one with --pools=outbound, whose group is
#   <ns>.forwarder and whose topics are <ns>.outbound and <ns>.outbound.bulk.
# - If Kafka asks for sign-in, give the triggers a TriggerAuthentication that may describe the groups and the topics.
#
# With the Prometheus Operator, apply pod-monitor.yaml too.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

images:
  - name: caseline-project
    newTag: "1"

# Its name carries a hash, so a change of settings rolls the processes.
configMapGenerator:
  - name: caseline
    envs: [settings.env]

resources:
  - setup.yaml
  - api.yaml
  - processor.yaml
  - worker-backend.yaml
  - worker-interactive.yaml
  - lists.yaml
  - disruptions.yaml

patches:
  - path: process.yaml
    target: { kind: Deployment }
  - path: scale-down.yaml
    target: { kind: ScaledObject }
