{{/* Short enough for "-headless" to follow within 63 characters. */}}
{{- define "isoclass.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) (contains .Chart.Name .Release.Name) -}}
{{- $name | trunc 54 | trimSuffix "-" -}}
{{- end -}}

{{- define "isoclass.selectorLabels" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "isoclass.labels" -}}
{{ include "isoclass.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
{{- end -}}

{{- define "isoclass.metadata" -}}
name: {{ include "isoclass.fullname" . }}
namespace: {{ .Release.Namespace }}
labels:
  {{- include "isoclass.labels" . | nindent 2 }}
{{- end -}}
