{{- $tls := .Values.tls }}
{{- if not (or .Values.insecure (and $tls.secretName (or $tls.clientCaSecretName .Values.tokenSecretName))) }}
{{- fail "set tls.secretName with tls.clientCaSecretName or tokenSecretName, or else insecure=true" }}
{{- end }}
{{- if and $tls.clientCaSecretName (not $tls.secretName) }}
{{- fail "tls.clientCaSecretName needs tls.secretName" }}
{{- end }}
{{- $secrets := dict "tls" $tls.secretName "client-ca" $tls.clientCaSecretName "tokens" .Values.tokenSecretName }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "isoclass.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels:
      {{- include "isoclass.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "isoclass.labels" . | nindent 8 }}
      annotations:
        {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      # The variables that describe Services could pass for the server's own.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.shutdown.preStopSeconds .Values.shutdown.graceSeconds 5 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: server
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --listen=0.0.0.0:50051
            - --health-listen=0.0.0.0:50052
            - --metrics-listen=0.0.0.0:9464
            - --shutdown-grace={{ int .Values.shutdown.graceSeconds }}s
            {{- if $tls.secretName }}
            - --tls-cert=/secrets/tls/tls.crt
            - --tls-key=/secrets/tls/tls.key
            {{- end }}
            {{- if $tls.clientCaSecretName }}
            - --tls-client-ca=/secrets/client-ca/ca.crt
            {{- end }}
            {{- if .Values.tokenSecretName }}
            - --token-file=/secrets/tokens/tokens
            {{- end }}
            {{- if .Values.insecure }}
            - --insecure
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            # Without a CPU limit, the server would size itself for the whole node.
            - name: ISOCLASS_THREADS
              valueFrom:
                resourceFieldRef:
                  resource: {{ if .Values.resources.limits.cpu }}limits.cpu{{ else }}requests.cpu{{ end }}
            - name: ISOCLASS_MEMORY_LIMIT
              valueFrom:
                resourceFieldRef:
                  resource: limits.memory
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: health, containerPort: 50052}
            - {name: metrics, containerPort: 9464}
          readinessProbe:
            grpc: {port: 50052}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            grpc: {port: 50052, service: liveness}
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            preStop:
              sleep:
                seconds: {{ .Values.shutdown.preStopSeconds }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            {{- range $name, $secret := $secrets }}
            {{- if $secret }}
            - {name: {{ $name }}, mountPath: /secrets/{{ $name }}, readOnly: true}
            {{- end }}
            {{- end }}
      volumes:
        {{- range $name, $secret := $secrets }}
        {{- if $secret }}
        - name: {{ $name }}
          secret:
            secretName: {{ quote $secret }}
        {{- end }}
        {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "isoclass.selectorLabels" . | nindent 14 }}
      {{- range $key := list "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $key }}
      {{ $key }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
