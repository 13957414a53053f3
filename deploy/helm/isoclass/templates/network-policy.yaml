{{- if .Values.networkPolicy.enabled }}
# The server calls nothing, so it may not. The kubelet's probes are not subject to policies.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "isoclass.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "isoclass.selectorLabels" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: grpc}]
      from:
        {{- toYaml .Values.networkPolicy.clients | nindent 8 }}
    - ports: [{port: metrics}]
      from:
        {{- toYaml .Values.networkPolicy.scrapers | nindent 8 }}
{{- end }}
