image:
  # repository is where you pushed the image that the Dockerfile builds.
  repository: isoclass
  # tag defaults to the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # pullSecrets are names of Secrets.
  pullSecrets: []

tls:
  # secretName is a kubernetes.io/tls Secret. A renewed one is picked up without a restart.
  secretName: ""
  # clientCaSecretName is a Secret with ca.crt. Clients then need a certificate that it signed.
  clientCaSecretName: ""
# tokenSecretName is a Secret whose key `tokens` has a "TOKEN [NAME]" on each line.
tokenSecretName: ""
# insecure allows running without TLS, or without knowing who calls.
insecure: false

# extraArgs are further flags of isoclass-server, such as --max-call-time=10m.
extraArgs: []

# resources set the memory budget, and the threads: the CPU limit, or else the request.
resources:
  requests:
    cpu: 2
    memory: 4Gi
  limits:
    memory: 4Gi

shutdown:
  # preStopSeconds lets the pod's address be withdrawn before it stops listening.
  preStopSeconds: 5
  # graceSeconds is how long open calls then have. Clients start the rest again elsewhere.
  graceSeconds: 120

# replicaCount applies without autoscaling.
replicaCount: 2
autoscaling:
  enabled: true
  minReplicas: 2
  maxReplicas: 10
  # cpuPercent is the target use of the CPU request.
  cpuPercent: 70
disruptionBudget:
  enabled: true
  maxUnavailable: 1

networkPolicy:
  enabled: true
  # clients are the peers that may call. By default, pods of any namespace.
  clients:
    - namespaceSelector: {}
  # scrapers are the peers that may read the metrics.
  scrapers:
    - namespaceSelector: {}

monitoring:
  # enabled adds a ServiceMonitor and a PrometheusRule, which need the Prometheus Operator.
  enabled: false
  # labels go on both, for your Prometheus to select them by.
  labels: {}
  interval: 30s

# These four go on the pods as they are.
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
