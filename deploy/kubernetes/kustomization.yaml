# Caseline's own processes. PostgreSQL, Kafka, Connect and the registry are yours. See docs/platform-teams.md.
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
